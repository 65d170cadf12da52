# The extension fills in the replicas, the image, the names behind both volumes, and the kubeconfig.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: descheduler
  labels: {app: descheduler, gardener.cloud/role: controlplane}
spec:
  revisionHistoryLimit: 2
  # Two would evict twice as much, and leader election would need more rights in the shoot.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: descheduler}
  template:
    metadata:
      labels:
        app: descheduler
        gardener.cloud/role: controlplane
        networking.gardener.cloud/to-dns: allowed
        networking.resources.gardener.cloud/to-kube-apiserver-tcp-443: allowed
    spec:
      priorityClassName: gardener-system-200
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: descheduler
          command: [/bin/descheduler]
          args:
            - --client-connection-kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
            - --policy-config-file=/etc/descheduler/policy/policy.json
            - --descheduling-interval=5m
            - --secure-port=10258
            - --tls-cert-file=/etc/descheduler/tls/tls.crt
            - --tls-private-key-file=/etc/descheduler/tls/tls.key
          ports:
            - {name: metrics, containerPort: 10258, protocol: TCP}
          # It serves before it reads its policy, so a pod with a bad one must not count as ready at once.
          readinessProbe:
            httpGet: {path: /healthz, port: metrics, scheme: HTTPS}
            initialDelaySeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics, scheme: HTTPS}
            initialDelaySeconds: 15
          resources:
            requests: {cpu: 20m, memory: 64Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: policy, mountPath: /etc/descheduler/policy, readOnly: true}
            - {name: tls, mountPath: /etc/descheduler/tls, readOnly: true}
      volumes:
        - {name: policy, configMap: {name: unset}}
        - {name: tls, secret: {secretName: unset}}
