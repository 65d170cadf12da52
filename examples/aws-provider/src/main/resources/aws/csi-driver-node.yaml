apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: csi-driver-node
  labels: {node.gardener.cloud/critical-component: "true"}
spec:
  selector:
    matchLabels: {app: csi, role: disk-driver}
  template:
    metadata:
      # A new node takes no other pods until this one is ready and has registered its driver.
      labels: {app: csi, role: disk-driver, node.gardener.cloud/critical-component: "true"}
      annotations: {node.gardener.cloud/wait-for-csi-node-aws: ebs.csi.aws.com}
    spec:
      serviceAccountName: csi-driver-node
      priorityClassName: system-node-critical
      hostNetwork: true
      tolerations: [{operator: Exists}]
      securityContext: {runAsUser: 0, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: csi-driver
          args: [node, "--endpoint=unix:/csi/csi.sock"]
          env:
            - {name: CSI_NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          livenessProbe:
            httpGet: {port: 9808, path: /healthz}
            initialDelaySeconds: 10
            timeoutSeconds: 3
            failureThreshold: 5
          resources:
            requests: {cpu: 10m, memory: 50Mi}
          securityContext: {privileged: true, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: socket, mountPath: /csi}
            - {name: kubelet, mountPath: /var/lib/kubelet, mountPropagation: Bidirectional}
            - {name: devices, mountPath: /dev}
        - name: csi-node-driver-registrar
          args:
            - --csi-address=/csi/csi.sock
            - --kubelet-registration-path=/var/lib/kubelet/plugins/ebs.csi.aws.com/csi.sock
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: socket, mountPath: /csi}
            - {name: registry, mountPath: /registration}
        - name: csi-liveness-probe
          args:
            - --csi-address=/csi/csi.sock
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: socket, mountPath: /csi}
      volumes:
        - {name: socket, hostPath: {path: /var/lib/kubelet/plugins/ebs.csi.aws.com, type: DirectoryOrCreate}}
        - {name: registry, hostPath: {path: /var/lib/kubelet/plugins_registry, type: Directory}}
        - {name: kubelet, hostPath: {path: /var/lib/kubelet, type: Directory}}
        - {name: devices, hostPath: {path: /dev, type: Directory}}
