apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Chart.Name }}
  labels: {{- include "sample.labels" . | nindent 4 }}
data:
  size: {{ quote .Values.size }}
  image: {{ .Values.images.cache }}
