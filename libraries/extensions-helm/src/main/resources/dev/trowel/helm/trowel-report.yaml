{{- /*
Trowel adds this template to each chart. Its presence in the output shows that the engine finished.
It also lists the files in crds/, since only Helm knows which subcharts the values have enabled.
*/}}
{{- define "trowel.report.crds" }}
{{- range $path, $_ := .Files }}
{{- if regexMatch "^crds/.*\\.(?i:yaml|yml|json)$" $path }}
  - {{ dict "source" (printf "%s/%s" $.Chart.Name $path) "content" ($.Files.Get $path | b64enc) | toJson }}
{{- end }}
{{- end }}
{{- range .Subcharts }}
{{- include "trowel.report.crds" . }}
{{- end }}
{{- end }}
kind: TrowelReport
crds:
{{- include "trowel.report.crds" . }}
