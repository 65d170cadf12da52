{{- if .Values.absent }}
kind: Secret
{{- end }}
