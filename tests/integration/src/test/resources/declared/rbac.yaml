apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: acme}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: acme}
