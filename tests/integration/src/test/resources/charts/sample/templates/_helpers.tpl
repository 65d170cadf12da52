{{- define "sample.labels" -}}
chart: {{ .Chart.Name }}-{{ .Chart.Version }}
owner: {{ .Values.global.owner }}
{{- end }}
