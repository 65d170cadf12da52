{{- define "extension.rules" }}
{{- $kinds := list }}
{{- range .Values.serves }}
{{- $kinds = append $kinds (required "each entry of serves needs a kind" .kind) }}
{{- end }}
{{- $webhooks := include "trowel.isOn" (.Values.webhooks).enabled }}
{{- if not (or $kinds $webhooks) }}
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
{{- $actuators := .Values.actuators | default list }}
{{- if not (kindIs "slice" $actuators) }}
{{- fail "actuators must be a list, such as [Worker, ControlPlane, BackupEntry]" }}
{{- end }}
{{- range $actuators }}
{{- if not (has . (list "Worker" "ControlPlane" "BackupEntry")) }}
{{- fail (printf "actuators: there is no generic actuator for %v; use Worker, ControlPlane or BackupEntry" .) }}
{{- else if not (has . $kinds) }}
{{- fail (printf "actuators: %s is not among the kinds in serves" .) }}
{{- end }}
{{- end }}
{{- /* A garden's runtime cluster has no shoots of its own. */}}
{{- if include "trowel.isOn" ((.Values.gardener).runtimeCluster).enabled }}
{{- $actuators = without $actuators "Worker" "ControlPlane" }}
{{- end }}
{{- if has "Worker" $actuators }}
{{- $secrets = concat $secrets (list "list" "create" "patch" "delete") }}
- {apiGroups: [machine.sapcloud.io], resources: [machinedeployments], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [machine.sapcloud.io], resources: [machineclasses], verbs: [get, list, create, patch, delete]}
- {apiGroups: [machine.sapcloud.io], resources: [machinesets], verbs: [list, watch, create]}
- {apiGroups: [machine.sapcloud.io], resources: [machines], verbs: [get, list, create, patch]}
- {apiGroups: [apps], resources: [deployments], resourceNames: [machine-controller-manager], verbs: [get]}
- {apiGroups: [apps], resources: [deployments/scale], resourceNames: [machine-controller-manager], verbs: [patch]}
- {apiGroups: [""], resources: [pods], verbs: [list, delete]}
{{- end }}
{{- if has "BackupEntry" $actuators }}
{{- $secrets = concat $secrets (list "create" "patch" "delete") }}
- {apiGroups: [""], resources: [namespaces], verbs: [get]}
{{- end }}
{{- if has "ControlPlane" $actuators }}
- {apiGroups: [apps], resources: [deployments], resourceNames: [kube-apiserver], verbs: [get]}
{{- end }}
{{- if or (include "trowel.isOn" .Values.components) (has "ControlPlane" $actuators) }}
{{- /* It lists Secrets by label, to find those that are no longer declared. */}}
{{- $secrets = concat $secrets (list "list" "create" "patch" "delete") }}
- {apiGroups: [resources.gardener.cloud], resources: [managedresources], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [configmaps], verbs: [get]}
{{- end }}
{{- if include "trowel.isOn" .Values.certificates }}
{{- $secrets = concat $secrets (list "list" "create" "patch" "delete") }}
{{- /* There the Garden, and not a Shoot, says when CAs rotate. */}}
{{- if include "trowel.isOn" ((.Values.gardener).runtimeCluster).enabled }}
- {apiGroups: [operator.gardener.cloud], resources: [gardens], verbs: [list]}
{{- end }}
{{- end }}
{{- if $webhooks }}
- {apiGroups: [extensions.gardener.cloud], resources: [clusters], verbs: [get, list, watch]}
{{- /* The instance in a garden's runtime cluster leaves shoots to the seed's own. */}}
{{- if and (include "trowel.isOn" .Values.webhooks.shoots) (not (include "trowel.isOn" ((.Values.gardener).runtimeCluster).enabled)) }}
{{- $secrets = concat $secrets (list "create" "patch" "delete") }}
- {apiGroups: [resources.gardener.cloud], resources: [managedresources], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [pods], verbs: [list]}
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
{{- if has "Worker" $kinds }}
- {apiGroups: [machine.sapcloud.io], resources: [machinedeployments], verbs: [list]}
{{- end }}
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

{{/* The flag for the class seed, if the registration lets the gardenlet ask for it, as a JSON list. */}}
{{- define "extension.seedClassArgs" }}
{{- $clusters := list }}
{{- range .Values.serves }}
{{- $clusters = concat $clusters (.clusterCompatibility | default list) (.autoEnable | default list) }}
{{- end }}
{{- /* Classes add up, but any flag replaces the default, which is shoot. */}}
{{- $classes := "shoot,seed" }}
{{- range .Values.args }}
{{- if regexMatch "^--extension-classes(=|$)" (toString .) }}
{{- $classes = "seed" }}
{{- end }}
{{- end }}
{{- has "seed" $clusters | ternary (list (printf "--extension-classes=%s" $classes)) list | toJson }}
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

{{- if not (include "extension.isAdmission" .) }}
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

{{- $rules := include "extension.rules" . | fromYamlArray }}
{{- $roles := dict }}
{{- $ports := list }}
{{- $webhookName := "" }}
{{- if include "trowel.isOn" (.Values.webhooks).enabled }}
{{- $webhookName = include "extension.webhookName" (dict "root" . "name" (.Values.webhooks.name | default .Chart.Name)) }}
{{- $disabled := .Values.webhooks.disabled | default list }}
{{- /* Where the runtime cluster is a seed too, both instances would otherwise mutate the shoots' control planes. */}}
{{- if include "trowel.isOn" $runtimeCluster.enabled }}
{{- $seedOnly := .Values.webhooks.seedOnly }}
{{- $disabled = kindIs "invalid" $seedOnly | ternary (list "*") (concat $disabled ($seedOnly | default list) | uniq) }}
{{- end }}
{{- $args = concat $args (include "extension.webhookArgs" (dict "root" . "disabled" $disabled) | fromJsonArray) }}
{{- /* By this variable, and not by the flag, the process knows that it is in a garden's runtime cluster. */}}
{{- $env = append $env (dict "name" "WEBHOOK_CONFIG_NAMESPACE" "value" .Release.Namespace) }}
{{- $ports = list (dict "name" "webhooks" "containerPort" (include "extension.webhookPorts" . | fromJson).server) }}
{{- $rules = concat $rules (include "extension.registrationRules" (dict "name" $webhookName "ownerNamespace" .Release.Namespace) | fromYamlArray) }}
{{- $_ := set $roles .Release.Namespace (include "extension.certificateRules" . | fromYamlArray) }}
{{- end }}

{{- if include "trowel.isOn" $runtimeCluster.enabled }}
{{- $args = concat $args (include "extension.runtimeClusterArgs" . | fromJsonArray) }}
{{- $priorityClassName = $runtimeCluster.priorityClassName }}
{{- else }}
{{- $args = concat $args (include "extension.seedClassArgs" . | fromJsonArray) .Values.args }}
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
  "ports" $ports
  "clusterRules" (concat $rules .Values.extraRules)
  "roles" $roles
  "priorityClassName" $priorityClassName
  "deploymentLabels" (dict "high-availability-config.resources.gardener.cloud/type" (empty $webhookName | ternary "controller" "server"))
  "podLabels" (dict
    "networking.gardener.cloud/to-dns" "allowed"
    "networking.gardener.cloud/to-runtime-apiserver" "allowed"
    "networking.gardener.cloud/to-public-networks" "allowed"
    "networking.gardener.cloud/to-private-networks" "allowed"
    "networking.resources.gardener.cloud/to-garden-virtual-garden-kube-apiserver-tcp-443" "allowed"
    "networking.resources.gardener.cloud/to-all-shoots-kube-apiserver-tcp-443" "allowed")) }}
{{- with $webhookName }}
{{- include "extension.webhookService" (dict "root" $ "name" . "deployment" $.Release.Name) }}
{{- end }}
{{- include "extension.companions" (dict "root" . "name" .Release.Name) }}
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
{{- end }}
