{{/*
A controller that works on a garden. It takes the dict of trowel.controller, whose permissions are the garden's, with:
  gardenKubeconfigSecret  how it reaches the garden, if that is not the cluster of its pod
  hostRules               permissions in all namespaces of the cluster of its pod
*/}}
{{- define "garden.controller" }}
{{- $hostRules := .hostRules | default list }}
{{- if include "trowel.isOn" .root.Values.gardenRbacOnly }}
{{- include "trowel.rbac" . }}
{{- else if .gardenKubeconfigSecret }}
{{- $_ := set . "args" (append .args "--kubeconfig=/etc/trowel/garden/kubeconfig") }}
{{- $_ := set . "volumes" (append (.volumes | default list) (dict "name" "garden" "secret" (dict "secretName" .gardenKubeconfigSecret))) }}
{{- $_ := set . "volumeMounts" (append (.volumeMounts | default list) (dict "name" "garden" "mountPath" "/etc/trowel/garden" "readOnly" true)) }}
{{- $_ := set . "podLabels" (include "garden.podLabels" .root | fromYaml) }}
{{- $_ := set . "clusterRules" $hostRules }}
{{- $_ := set . "noLeases" true }}
{{- include "trowel.controller" (omit . "roles") }}
{{- else }}
{{- include "trowel.controller" (set . "clusterRules" (concat .clusterRules $hostRules)) }}
{{- end }}
{{- end }}

{{/* A kubeconfig may name a Service in this cluster, or an address outside. */}}
{{- define "garden.podLabels" }}
networking.gardener.cloud/to-dns: allowed
networking.gardener.cloud/to-runtime-apiserver: allowed
networking.gardener.cloud/to-public-networks: allowed
networking.gardener.cloud/to-private-networks: allowed
{{- /* From another namespace, the label names that of the Service. */}}
networking.resources.gardener.cloud/to-{{ if ne .Release.Namespace "garden" }}garden-{{ end }}virtual-garden-kube-apiserver-tcp-443: allowed
{{- end }}
