# The program reads its ConfigMap through the API, so only the author's annotation keeps that.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reader
  annotations:
    reference.resources.gardener.cloud/configmap-settings: settings-3156361d
spec:
  selector: {matchLabels: {app: reader}}
  template:
    metadata:
      labels: {app: reader}
    spec:
      containers:
        - {name: provisioner, image: "example.com/provisioner:v1"}
        - {name: resizer, image: "example.com/resizer:v1"}
