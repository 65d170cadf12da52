# What the pod may do in the shoot. Gardener creates the ServiceAccount.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "extensions.gardener.cloud:${providerType}"
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "extensions.gardener.cloud:${providerType}"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:${providerType}"}
subjects:
  - {kind: ServiceAccount, name: "${providerType}", namespace: kube-system}
