apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:descheduler
rules:
  - {apiGroups: [""], resources: [namespaces, nodes, persistentvolumeclaims, pods], verbs: [list, watch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:descheduler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:descheduler"}
subjects:
  - {kind: ServiceAccount, name: descheduler, namespace: kube-system}
