# What a chart prints when values are empty, or when two of its blocks set one key.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: exposed}
spec:
  podSelector:
    matchLabels:
      example.com/exposed:
  ingress: [{}]
---
apiVersion: v1
kind: Secret
metadata: {name: serving}
data:
  tls.crt:
  tls.key:
---
apiVersion: example.com/v1
kind: Schedule
metadata:
  name: nightly
  annotations:
  annotations:
    default: "false"
    default: "true"
driver: first
driver: second
spec:
  switches:
    fast:
