apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: default
  annotations: {resources.gardener.cloud/delete-on-invalid-update: "true"}
provisioner: ebs.csi.aws.com
parameters: {encrypted: "true"}
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
