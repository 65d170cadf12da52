# The route controller reads its credentials through the seed's API server.
apiVersion: v1
kind: ServiceAccount
metadata: {name: aws-custom-route-controller}
automountServiceAccountToken: false # gardener-resource-manager projects a token instead.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: aws-custom-route-controller}
rules:
  - {apiGroups: [""], resources: [secrets], resourceNames: [cloudprovider], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: aws-custom-route-controller}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: aws-custom-route-controller}
subjects:
  - {kind: ServiceAccount, name: aws-custom-route-controller}
