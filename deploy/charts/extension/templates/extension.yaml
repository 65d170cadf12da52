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
{{- if include "trowel.isOn" .Values.components }}
{{- $secrets = concat $secrets (list "create" "patch" "delete") }}
- {apiGroups: [resources.gardener.cloud], resources: [managedresources], verbs: [get, create, patch, delete]}
- {apiGroups: [""], resources: [configmaps], verbs: [get]}
{{- end }}
{{- if include "trowel.isOn" .Values.certificates }}
{{- $secrets = concat $secrets (list "list" "create" "patch" "delete") }}
{{- /* There the Garden, and not a Shoot, says when CAs rotate. */}}
{{- if include "trowel.isOn" ((.Values.gardener).runtimeCluster).enabled }}
- {apiGroups: [operator.gardener.cloud], resources: [gardens], verbs: [list]}
{{- end }}
{{- end }}
- {apiGroups: [""], resources: [secrets], verbs: {{ prepend $secrets "get" | uniq | toJson }}}
- {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
- {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
{{- if without $kinds "BackupBucket" "BackupEntry" }}
- {apiGroups: [extensions.gardener.cloud], resources: [clusters, dnsrecords], verbs: [get, list, watch]}
{{- end }}
{{- if include "trowel.isOn" .Values.healthChecks }}
- {apiGroups: [extensions.gardener.cloud], resources: [clusters], verbs: [get, list, watch]}
- {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [get]}
- {apiGroups: [resources.gardener.cloud], resources: [managedresources], verbs: [get]}
{{- end }}
{{- end }}

{{/* The flags for a garden's runtime cluster, with the user's own, as a JSON list. */}}
{{- define "extension.runtimeClusterArgs" }}
{{- $disabled := .Values.seedOnlyControllers }}
{{- if kindIs "invalid" $disabled }}
{{- $disabled = list }}
{{- range .Values.serves }}
{{- if not (has .kind (list "BackupBucket" "BackupEntry" "DNSRecord" "Extension")) }}
{{- $disabled = append $disabled (toString .kind | lower) }}
{{- end }}
{{- end }}
{{- end }}
{{- $args := list "--extension-classes=garden" (prepend $disabled "heartbeat" | uniq | join "," | printf "--disable-controllers=%s") }}
{{- /* Classes add up, and where this cluster is a seed too, the seed's own instance serves the others. */}}
{{- $previous := "" }}
{{- range .Values.args }}
{{- if not (or (regexMatch "^--extension-classes(=|$)" (toString .)) (eq $previous "--extension-classes")) }}
{{- $args = append $args . }}
{{- end }}
{{- $previous = toString . }}
{{- end }}
{{- toJson $args }}
{{- end }}

{{/* The files that the container finds in /etc/extension, as JSON. Each value may be text or a map. */}}
{{- define "extension.files" }}
{{- $files := dict }}
{{- range $key, $file := dict "config" "config.yaml" "imageVectorOverwrite" "images.yaml" }}
{{- with get $.Values $key }}
{{- if not (or (kindIs "string" .) (kindIs "map" .)) }}
{{- fail (printf "%s must be a map, or the text of a file" $key) }}
{{- end }}
{{- $_ := set $files $file (kindIs "string" . | ternary . (printf "%s\n" (toYaml .))) }}
{{- end }}
{{- end }}
{{- if kindIs "map" .Values.imageVectorOverwrite }}
{{- range $i, $image := .Values.imageVectorOverwrite.images }}
{{- /* By now the number 1.10 is 1.1, which is another image. */}}
{{- if kindIs "float64" $image.tag }}
{{- fail (printf "imageVectorOverwrite.images[%d].tag is a number; put it in quotes" $i) }}
{{- end }}
{{- end }}
{{- end }}
{{- toJson $files }}
{{- end }}

{{- $gardener := .Values.gardener | default dict }}
{{- $runtimeCluster := $gardener.runtimeCluster | default dict }}
{{- $priorityClassName := empty $gardener | ternary "" "gardener-system-900" }}
{{- $args := list }}
{{- with $gardener.version }}
{{- $args = append $args (printf "--gardener-version=%s" .) }}
{{- end }}
{{- if include "trowel.isOn" $gardener.selfHostedShootCluster }}
{{- $args = append $args "--self-hosted-shoot-cluster" }}
{{- end }}

{{- $files := include "extension.files" . | fromJson }}
{{- $volumes := .Values.extraVolumes | default list }}
{{- $mounts := .Values.extraVolumeMounts | default list }}
{{- $env := list }}
{{- if $files }}
{{- $volumes = prepend $volumes (dict "name" "extension-files" "configMap" (dict "name" .Release.Name)) }}
{{- $mounts = prepend $mounts (dict "name" "extension-files" "mountPath" "/etc/extension" "readOnly" true) }}
{{- end }}
{{- if .Values.config }}
{{- $args = append $args "--config-file=/etc/extension/config.yaml" }}
{{- end }}
{{- if .Values.imageVectorOverwrite }}
{{- $env = append $env (dict "name" "IMAGEVECTOR_OVERWRITE" "value" "/etc/extension/images.yaml") }}
{{- end }}

{{- if include "trowel.isOn" $runtimeCluster.enabled }}
{{- $args = concat $args (include "extension.runtimeClusterArgs" . | fromJsonArray) }}
{{- $priorityClassName = $runtimeCluster.priorityClassName }}
{{- else }}
{{- $args = concat $args .Values.args }}
{{- end }}

{{- /* A self-hosted shoot that is being bootstrapped says which ports are free. */}}
{{- with .Values.usablePorts }}
{{- $_ := set $.Values "metricsPort" (index . 0) }}
{{- $_ := set $.Values "healthPort" (index . 1) }}
{{- end }}

{{- include "trowel.controller" (dict
  "root" .
  "name" .Release.Name
  "args" $args
  "env" $env
  "volumes" $volumes
  "volumeMounts" $mounts
  "checksum" (empty $files | ternary "" (toJson $files | sha256sum))
  "clusterRules" (concat (include "extension.rules" . | fromYamlArray) .Values.extraRules)
  "priorityClassName" $priorityClassName
  "deploymentLabels" (dict "high-availability-config.resources.gardener.cloud/type" "controller")
  "podLabels" (dict
    "networking.gardener.cloud/to-dns" "allowed"
    "networking.gardener.cloud/to-runtime-apiserver" "allowed"
    "networking.gardener.cloud/to-public-networks" "allowed"
    "networking.gardener.cloud/to-private-networks" "allowed"
    "networking.resources.gardener.cloud/to-all-shoots-kube-apiserver-tcp-443" "allowed")) }}
{{- include "extension.companions" . }}
{{- with $files }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ quote $.Release.Name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{ include "trowel.labels" (dict "root" $ "name" $.Release.Name) }}
data:
  {{- range $file, $text := . }}
  {{ $file }}: {{ quote $text }}
  {{- end }}
{{- end }}
