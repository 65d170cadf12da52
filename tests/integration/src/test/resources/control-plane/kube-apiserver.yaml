# The fields named "later" stand for those of a newer Kubernetes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-apiserver
  labels:
    app: kubernetes
    role: apiserver
    provider.extensions.gardener.cloud/mutated-by-controlplane-webhook: "true"
spec:
  later: {strategy: gentle}
  minReadySeconds: 30
  replicas: 2
  selector:
    matchLabels: {app: kubernetes, role: apiserver}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}
  template:
    metadata:
      labels: {app: kubernetes, role: apiserver, networking.gardener.cloud/to-dns: allowed}
    spec:
      later: []
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 65532, later: 1}
      containers:
        - name: kube-apiserver
          later: true
          image: registry.example/kube-apiserver:v1.34.3
          command: [/usr/local/bin/kube-apiserver]
          args:
            - --cloud-config=/etc/one
            - --enable-admission-plugins=NodeRestriction,Priority
            - --cloud-config=/etc/two
            - --secure-port=443
          ports:
            - {name: https, containerPort: 443, protocol: TCP}
          resources:
            requests: {cpu: 250m, memory: 500Mi}
          readinessProbe:
            httpGet: {path: /readyz, port: 443, scheme: HTTPS}
            later: {}
          volumeMounts:
            - {name: obsolete, mountPath: /srv/obsolete}
            - {name: server, mountPath: /srv/kubernetes/apiserver, later: x}
      volumes:
        - {name: obsolete, emptyDir: {}}
        - name: server
          later: z
          secret: {secretName: kube-apiserver-1f2e3d4c, defaultMode: 416}
