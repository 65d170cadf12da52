{{/* What it takes to find the shoots of a seed and to reach them. */}}
{{- define "shoots.rules" }}
- {apiGroups: [extensions.gardener.cloud], resources: [clusters], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [secrets], resourceNames: [gardener, gardener-internal], verbs: [get]}
{{- end }}

{{- define "shoots.podLabels" }}
networking.gardener.cloud/to-dns: allowed
networking.gardener.cloud/to-runtime-apiserver: allowed
networking.resources.gardener.cloud/to-all-shoots-kube-apiserver-tcp-443: allowed
{{- end }}
