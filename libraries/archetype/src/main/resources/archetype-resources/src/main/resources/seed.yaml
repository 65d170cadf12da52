# What runs in the shoot's control plane. ServiceExtension adds the image, the replicas and the kubeconfig.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "${providerType}"
spec:
  selector:
    matchLabels: {app: "${providerType}"}
  template:
    metadata:
      labels:
        app: "${providerType}"
        networking.gardener.cloud/to-dns: allowed
        networking.resources.gardener.cloud/to-kube-apiserver-tcp-443: allowed
    spec:
      automountServiceAccountToken: false
      priorityClassName: gardener-system-200
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: agent
          args: [get, namespaces, --watch]
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
