# The class that `./demo --keep` creates, with another binding mode. The mode is immutable.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard
provisioner: disk.csi.example.com
parameters:
  type: ssd
volumeBindingMode: WaitForFirstConsumer
