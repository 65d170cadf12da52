{{- define "extension.rules" }}
{{- $kinds := list }}
{{- range .Values.serves }}
{{- $kinds = append $kinds (required "each entry of serves needs a kind" .kind) }}
{{- end }}
{{- if not $kinds }}
{{- fail "serves must list at least one kind and type" }}
{{- end }}
{{- $secrets := list }}
{{- range uniq $kinds }}
{{- $plural := regexReplaceAll "ys$" (printf "%ss" (lower .)) "ies" }}
- {apiGroups: [extensions.gardener.cloud], resources: [{{ quote $plural }}], verbs: [get, list, watch, patch]}
- {apiGroups: [extensions.gardener.cloud], resources: [{{ printf "%s/status" $plural | quote }}], verbs: [patch]}
{{- if hasPrefix "Backup" . }}
{{- $secrets = append $secrets "patch" }}
{{- else if eq . "OperatingSystemConfig" }}
{{- $secrets = concat $secrets (list "create" "patch") }}
- {apiGroups: [extensions.gardener.cloud], resources: [operatingsystemconfigs/finalizers], verbs: [update]}
{{- end }}
{{- end }}
- {apiGroups: [""], resources: [secrets], verbs: {{ prepend $secrets "get" | uniq | toJson }}}
- {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
{{- if without $kinds "BackupBucket" "BackupEntry" }}
- {apiGroups: [extensions.gardener.cloud], resources: [clusters, dnsrecords], verbs: [get, list, watch]}
{{- end }}
{{- if .Values.healthChecks }}
- {apiGroups: [extensions.gardener.cloud], resources: [clusters], verbs: [get, list, watch]}
- {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [get]}
- {apiGroups: [resources.gardener.cloud], resources: [managedresources], verbs: [get]}
{{- end }}
{{- end }}

{{- $gardener := .Values.gardener | default dict }}
{{- $inRuntimeCluster := dig "runtimeCluster" "enabled" false $gardener }}
{{- $args := list }}
{{- with $gardener.version }}
{{- $args = append $args (printf "--gardener-version=%s" .) }}
{{- end }}
{{- if $gardener.selfHostedShootCluster }}
{{- $args = append $args "--self-hosted-shoot-cluster" }}
{{- end }}
{{- if $inRuntimeCluster }}
{{- $args = concat $args (list "--extension-classes=garden" "--disable-controllers=heartbeat") }}
{{- end }}

{{- /* A self-hosted shoot that is being bootstrapped says which ports are free. */}}
{{- with .Values.usablePorts }}
{{- $_ := set $.Values "metricsPort" (index . 0) }}
{{- $_ := set $.Values "healthPort" (index . 1) }}
{{- end }}

{{- include "trowel.controller" (dict
  "root" .
  "name" .Release.Name
  "args" (concat $args .Values.args)
  "clusterRules" (concat (include "extension.rules" . | fromYamlArray) .Values.extraRules)
  "priorityClassName" ($inRuntimeCluster | ternary (dig "runtimeCluster" "priorityClassName" "" $gardener) (empty $gardener | ternary "" "gardener-system-900"))
  "deploymentLabels" (dict "high-availability-config.resources.gardener.cloud/type" "controller")
  "podLabels" (dict
    "networking.gardener.cloud/to-dns" "allowed"
    "networking.gardener.cloud/to-runtime-apiserver" "allowed"
    "networking.gardener.cloud/to-public-networks" "allowed"
    "networking.gardener.cloud/to-private-networks" "allowed"
    "networking.resources.gardener.cloud/to-all-shoots-kube-apiserver-tcp-443" "allowed")) }}
