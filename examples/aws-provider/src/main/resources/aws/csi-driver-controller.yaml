apiVersion: apps/v1
kind: Deployment
metadata:
  name: csi-driver-controller
  labels: {app: csi, role: controller, high-availability-config.resources.gardener.cloud/type: controller}
spec:
  revisionHistoryLimit: 1
  selector:
    matchLabels: {app: csi, role: controller}
  template:
    metadata:
      labels:
        app: csi
        role: controller
        gardener.cloud/role: controlplane
        networking.gardener.cloud/to-dns: allowed
        networking.gardener.cloud/to-public-networks: allowed
        networking.resources.gardener.cloud/to-kube-apiserver-tcp-443: allowed
    spec:
      priorityClassName: gardener-system-300
      automountServiceAccountToken: false
      containers:
        - name: csi-driver
          args: [controller, "--endpoint=unix:///csi/csi.sock", --k8s-tag-cluster-id=$(CLUSTER_NAME), --batching=true, "--http-endpoint=0.0.0.0:3301"]
          ports: [{name: metrics, containerPort: 3301}]
          env:
            - {name: AWS_SHARED_CREDENTIALS_FILE, value: /var/run/secrets/gardener.cloud/workload-identity/credentialsFile}
          livenessProbe:
            httpGet: {port: 9808, path: /healthz}
            initialDelaySeconds: 10
            timeoutSeconds: 3
            failureThreshold: 5
          resources:
            requests: {cpu: 10m, memory: 50Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: socket, mountPath: /csi}
            - {name: cloudprovider, mountPath: /var/run/secrets/gardener.cloud/workload-identity, readOnly: true}
        - name: csi-provisioner
          args:
            - --csi-address=/csi/csi.sock
            - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
            - --leader-election
            - --leader-election-namespace=kube-system
            - --timeout=60s
            - --volume-name-prefix=pv-$(CLUSTER_NAME)
            - --default-fstype=ext4
            - --extra-create-metadata
            - --strict-topology
            - --worker-threads=100
            - --kube-api-qps=100
            - --kube-api-burst=200
            - --retry-interval-max=10m
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: socket, mountPath: /csi}
        - name: csi-attacher
          args:
            - --csi-address=/csi/csi.sock
            - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
            - --leader-election
            - --leader-election-namespace=kube-system
            - --timeout=60s
            - --worker-threads=100
            - --kube-api-qps=100
            - --kube-api-burst=200
            - --retry-interval-max=3m
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: socket, mountPath: /csi}
        - name: csi-resizer
          args:
            - --csi-address=/csi/csi.sock
            - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
            - --leader-election
            - --leader-election-namespace=kube-system
            - --timeout=60s
            - --handle-volume-inuse-error=false
            - --extra-modify-metadata
            - --workers=100
            - --kube-api-qps=100
            - --kube-api-burst=200
            - --retry-interval-max=10m
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: socket, mountPath: /csi}
        - name: csi-snapshotter
          args:
            - --csi-address=/csi/csi.sock
            - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
            - --leader-election
            - --leader-election-namespace=kube-system
            - --snapshot-name-prefix=$(CLUSTER_NAME)
            - --extra-create-metadata
            - --worker-threads=100
            - --kube-api-qps=100
            - --kube-api-burst=200
            - --retry-interval-max=30m
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: socket, mountPath: /csi}
        - name: csi-volume-modifier
          args:
            - --csi-address=/csi/csi.sock
            - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
            - --leader-election
            - --leader-election-namespace=kube-system
          env:
            # It works while its pod holds csi-resizer's Lease, which it looks for in this namespace.
            - {name: POD_NAMESPACE, value: kube-system}
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: socket, mountPath: /csi}
        - name: csi-liveness-probe
          args:
            - --csi-address=/csi/csi.sock
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: socket, mountPath: /csi}
      volumes:
        - {name: socket, emptyDir: {}}
        # With static keys too, it is mounted where a workload identity's token is expected.
        - name: cloudprovider
          secret: {secretName: cloudprovider}
