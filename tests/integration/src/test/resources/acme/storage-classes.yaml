apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: default}
provisioner: disk.csi.acme.example
