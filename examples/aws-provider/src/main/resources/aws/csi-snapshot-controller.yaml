apiVersion: apps/v1
kind: Deployment
metadata:
  name: csi-snapshot-controller
  labels: {app: csi-snapshot-controller, role: controller, high-availability-config.resources.gardener.cloud/type: controller}
spec:
  revisionHistoryLimit: 1
  selector:
    matchLabels: {app: csi-snapshot-controller, role: controller}
  template:
    metadata:
      labels:
        app: csi-snapshot-controller
        role: controller
        gardener.cloud/role: controlplane
        networking.gardener.cloud/to-dns: allowed
        networking.resources.gardener.cloud/to-kube-apiserver-tcp-443: allowed
    spec:
      priorityClassName: gardener-system-200
      automountServiceAccountToken: false
      containers:
        - name: csi-snapshot-controller
          args:
            - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
            - --leader-election
            - --leader-election-namespace=kube-system
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
