apiVersion: apps/v1
kind: Deployment
metadata:
  name: cloud-controller-manager
  labels: {app: kubernetes, role: cloud-controller-manager, high-availability-config.resources.gardener.cloud/type: controller}
spec:
  revisionHistoryLimit: 1
  selector:
    matchLabels: {app: kubernetes, role: cloud-controller-manager}
  template:
    metadata:
      labels:
        app: kubernetes
        role: cloud-controller-manager
        gardener.cloud/role: controlplane
        networking.gardener.cloud/to-dns: allowed
        networking.gardener.cloud/to-public-networks: allowed
        networking.resources.gardener.cloud/to-kube-apiserver-tcp-443: allowed
    spec:
      priorityClassName: gardener-system-300
      automountServiceAccountToken: false
      containers:
        - name: cloud-controller-manager
          command:
            - /bin/aws-cloud-controller-manager
            - --cloud-provider=aws
            - --cloud-config=/etc/kubernetes/cloudprovider/cloudprovider.conf
            - --cluster-name=$(CLUSTER_NAME)
            - --allocate-node-cidrs=false
            - --configure-cloud-routes=false
            - --concurrent-service-syncs=10
            - --use-service-account-credentials
            - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
            - --authentication-kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
            - --authorization-kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
          env:
            - {name: AWS_SHARED_CREDENTIALS_FILE, value: /var/run/secrets/gardener.cloud/workload-identity/credentialsFile}
          ports: [{name: metrics, containerPort: 10258}]
          livenessProbe:
            httpGet: {scheme: HTTPS, port: 10258, path: /healthz}
            initialDelaySeconds: 15
            timeoutSeconds: 15
          resources:
            requests: {cpu: 10m, memory: 50Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: cloudprovider, mountPath: /var/run/secrets/gardener.cloud/workload-identity, readOnly: true}
            - {name: config, mountPath: /etc/kubernetes/cloudprovider, readOnly: true}
      volumes:
        # With static keys too, it is mounted where a workload identity's token is expected.
        - name: cloudprovider
          secret: {secretName: cloudprovider}
        - name: config
          configMap: {name: cloud-provider-config}
