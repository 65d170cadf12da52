apiVersion: apps/v1
kind: Deployment
metadata:
  name: aws-custom-route-controller
  labels: {app: kubernetes, role: aws-custom-route-controller, high-availability-config.resources.gardener.cloud/type: controller}
spec:
  revisionHistoryLimit: 1
  selector:
    matchLabels: {app: kubernetes, role: aws-custom-route-controller}
  template:
    metadata:
      labels:
        app: kubernetes
        role: aws-custom-route-controller
        gardener.cloud/role: controlplane
        networking.gardener.cloud/to-dns: allowed
        networking.gardener.cloud/to-public-networks: allowed
        networking.gardener.cloud/to-runtime-apiserver: allowed
        networking.resources.gardener.cloud/to-kube-apiserver-tcp-443: allowed
    spec:
      priorityClassName: gardener-system-300
      serviceAccountName: aws-custom-route-controller
      containers:
        - name: aws-custom-route-controller
          command:
            - /aws-custom-route-controller
            - --region=$(AWS_REGION)
            - --cluster-name=$(CLUSTER_NAME)
            - --namespace=$(CLUSTER_NAME)
            - --pod-network-cidr=$(POD_NETWORK)
            - --control-kubeconfig=inClusterConfig
            - --target-kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
            - --leader-election=true
            - --leader-election-namespace=kube-system
            - --health-probe-port=10259
          livenessProbe:
            httpGet: {port: 10259, path: /healthz}
            initialDelaySeconds: 30
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: cloudprovider, mountPath: /var/run/secrets/gardener.cloud/workload-identity, readOnly: true}
      volumes:
        # With static keys too, it is mounted where a workload identity's token is expected.
        - name: cloudprovider
          secret: {secretName: cloudprovider}
