apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  network.conflist: {{ include "pod-network.conflist" . | quote }}
  agent.sh: {{ .Files.Get "files/agent.sh" | toJson }}
