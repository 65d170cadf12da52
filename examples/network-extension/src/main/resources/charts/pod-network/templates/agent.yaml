apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {{ include "pod-network.labels" . }}
  template:
    metadata:
      labels: {{ include "pod-network.labels" . }}
      annotations:
        checksum/config: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum | quote }}
    spec:
      serviceAccountName: {{ .Release.Name }}
      priorityClassName: system-node-critical
      hostNetwork: true
      tolerations:
        - operator: Exists
      containers:
        - name: agent
          image: {{ quote .Values.images.agent }}
          command: [sh, /config/agent.sh]
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          securityContext:
            capabilities: {add: [NET_ADMIN]}
          volumeMounts:
            - {name: config, mountPath: /config}
            - {name: cni, mountPath: /cni}
      volumes:
        - {name: config, configMap: {name: {{ .Release.Name }} }}
        - {name: cni, hostPath: {path: /etc/cni/net.d, type: DirectoryOrCreate}}
