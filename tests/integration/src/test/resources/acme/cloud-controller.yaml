apiVersion: apps/v1
kind: Deployment
metadata: {name: cloud-controller-manager}
spec:
  selector: {matchLabels: {app: cloud-controller-manager}}
  template:
    metadata: {labels: {app: cloud-controller-manager}}
    spec:
      containers:
        - {name: main, image: registry.example.com/acme/cloud-controller-manager}
      volumes:
        - {name: tls, secret: {}}
