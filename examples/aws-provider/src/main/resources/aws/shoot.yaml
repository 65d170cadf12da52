apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: ebs.csi.aws.com}
spec: {attachRequired: true, podInfoOnMount: false}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: csi-driver-node}
automountServiceAccountToken: false # gardener-resource-manager projects a token instead.
---
# provider-aws lists this account too. If it went in a takeover, the token that it has would stop working.
apiVersion: v1
kind: ServiceAccount
metadata: {name: csi-volume-modifier}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:cloud-controller-manager
  # The controller must still remove load balancers while the shoot is deleted.
  annotations: {resources.gardener.cloud/keep-object: "true"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "cluster-admin"}
subjects:
  - {kind: ServiceAccount, name: cloud-controller-manager, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-driver
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
  - {apiGroups: [storage.k8s.io], resources: [csinodes, volumeattachments], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-driver
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:provider-aws:csi-driver"}
subjects:
  - {kind: ServiceAccount, name: csi-driver-node, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-sidecars
rules:
  - {apiGroups: [""], resources: [nodes, persistentvolumeclaims, persistentvolumes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [persistentvolumes], verbs: [patch, update]}
  - {apiGroups: [storage.k8s.io], resources: [csinodes, storageclasses, volumeattachments, volumeattributesclasses], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-sidecars
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:provider-aws:csi-sidecars"}
subjects:
  - {kind: ServiceAccount, name: csi-provisioner, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-attacher, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-resizer, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-provisioner
rules:
  - {apiGroups: [""], resources: [persistentvolumes], verbs: [create, delete]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [update]}
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshots], verbs: [get, list, watch, update]}
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshotcontents], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-provisioner
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:provider-aws:csi-provisioner"}
subjects:
  - {kind: ServiceAccount, name: csi-provisioner, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-attacher
rules:
  - {apiGroups: [storage.k8s.io], resources: [volumeattachments, volumeattachments/status], verbs: [patch, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-attacher
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:provider-aws:csi-attacher"}
subjects:
  - {kind: ServiceAccount, name: csi-attacher, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-resizer
rules:
  - {apiGroups: [""], resources: [persistentvolumeclaims/status], verbs: [patch, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-resizer
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:provider-aws:csi-resizer"}
subjects:
  - {kind: ServiceAccount, name: csi-resizer, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-snapshotter
rules:
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshotclasses, volumesnapshots, volumesnapshotcontents], verbs: [get, list, watch]}
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshots, volumesnapshotcontents], verbs: [create, patch, update]}
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshotcontents/status], verbs: [patch, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-snapshotter
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:provider-aws:csi-snapshotter"}
subjects:
  - {kind: ServiceAccount, name: csi-snapshotter, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-snapshot-controller
rules:
  - {apiGroups: [""], resources: [persistentvolumeclaims, persistentvolumes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [update]}
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshotclasses, volumesnapshots, volumesnapshotcontents], verbs: [get, list, watch]}
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshots, volumesnapshotcontents], verbs: [delete, patch, update]}
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshotcontents], verbs: [create]}
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshots/status, volumesnapshotcontents/status], verbs: [patch, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-snapshot-controller
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:provider-aws:csi-snapshot-controller"}
subjects:
  - {kind: ServiceAccount, name: csi-snapshot-controller, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-volume-modifier
rules:
  - {apiGroups: [""], resources: [persistentvolumeclaims, persistentvolumes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [persistentvolumes], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:csi-volume-modifier
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:provider-aws:csi-volume-modifier"}
subjects:
  - {kind: ServiceAccount, name: csi-volume-modifier, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-aws:aws-custom-route-controller
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [nodes/status], verbs: [get, patch, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:aws-custom-route-controller
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:provider-aws:aws-custom-route-controller"}
subjects:
  - {kind: ServiceAccount, name: aws-custom-route-controller, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-aws:events
rules:
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [create, list, patch, update, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:events
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "extensions.gardener.cloud:provider-aws:events"}
subjects:
  - {kind: ServiceAccount, name: csi-provisioner, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-attacher, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-resizer, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-snapshotter, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-snapshot-controller, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-volume-modifier, namespace: kube-system}
  - {kind: ServiceAccount, name: aws-custom-route-controller, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: extensions.gardener.cloud:provider-aws:leader-election
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create, get, list, update, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: extensions.gardener.cloud:provider-aws:leader-election
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "extensions.gardener.cloud:provider-aws:leader-election"}
subjects:
  - {kind: ServiceAccount, name: csi-provisioner, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-attacher, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-resizer, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-snapshotter, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-snapshot-controller, namespace: kube-system}
  - {kind: ServiceAccount, name: csi-volume-modifier, namespace: kube-system}
  - {kind: ServiceAccount, name: aws-custom-route-controller, namespace: kube-system}
