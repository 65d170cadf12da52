apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-agent
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ .Release.Name }}-agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: {{ .Release.Name }}-agent
    spec:
      priorityClassName: system-node-critical
      hostNetwork: true
      tolerations:
        - operator: Exists
      containers:
        - name: agent
          image: {{ quote .Values.images.agent }}
          env:
            - name: POD_CIDR
              value: {{ quote .Values.podCIDR }}
            - name: MTU
              value: {{ int .Values.mtu | quote }}
