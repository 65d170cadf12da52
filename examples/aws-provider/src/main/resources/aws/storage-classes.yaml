# The marks as default classes are taken off if storage.managedDefaultClass is false.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: default
  annotations:
    resources.gardener.cloud/delete-on-invalid-update: "true"
    storageclass.kubernetes.io/is-default-class: "true"
provisioner: ebs.csi.aws.com
parameters: {encrypted: "true"}
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
metadata:
  name: default
  annotations: {snapshot.storage.kubernetes.io/is-default-class: "true"}
driver: ebs.csi.aws.com
deletionPolicy: Delete
