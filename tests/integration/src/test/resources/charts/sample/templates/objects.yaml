---
# A document with only a comment.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: files
  labels: {{- include "sample.labels" . | nindent 4 }}
data:
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
  version: {{ .Capabilities.KubeVersion.Version }}
  namespace: {{ .Release.Namespace }}
  image: {{ .Values.images.agent }}
  documents: |
    first
    ---
    # Source: not one
---
---
{{- range .Values.zones }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: zone-{{ . }}
automountServiceAccountToken: no
---
{{- end }}
