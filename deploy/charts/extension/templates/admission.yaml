{{- /*
The process that checks Shoots and the like in the garden. gardener-operator renders the chart twice for it: for the
virtual garden, where it names a ServiceAccount, and for the runtime cluster, where it names the virtual garden's
namespace and later adds GARDEN_KUBECONFIG to the pod.
*/}}
{{- if include "extension.isAdmission" . }}
{{- $admission := .Values.admission | default dict }}
{{- $virtual := .Values.gardener.virtualCluster }}
{{- $ownName := $admission.name | default (trimPrefix "provider-" .Chart.Name | printf "admission-%s") }}
{{- $name := include "extension.webhookName" (dict "root" . "name" $ownName) }}

{{- if $virtual.serviceAccount }}
{{- $metadata := dict "name" $name "labels" (include "trowel.labels" (dict "root" . "name" $name) | fromJson) | toJson }}
{{- $rules := include "extension.registrationRules" (dict "name" $name "ownerNamespace" .Release.Namespace) | fromYamlArray }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ $metadata }}
rules: {{- concat $rules ($admission.gardenRules | default list) | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{ $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $name }}}
subjects:
  - kind: ServiceAccount
    name: {{ required "gardener.virtualCluster.serviceAccount needs a name" $virtual.serviceAccount.name | quote }}
    namespace: {{ required "gardener.virtualCluster.serviceAccount needs a namespace" $virtual.serviceAccount.namespace | quote }}

{{- else }}
{{- with $admission.image }}
{{- $_ := set $.Values "image" . }}
{{- end }}
{{- $ports := include "extension.webhookPorts" . | fromJson }}
{{- $args := concat
  (include "extension.webhookArgs" (dict "root" . "disabled" $admission.disabled) | fromJsonArray)
  (list
    "--webhook-config-mode=url"
    (printf "--webhook-config-url=%s.%s:%d" $name .Release.Namespace (int $ports.service) | trimSuffix ":443")
    (required "gardener.virtualCluster needs a namespace or a serviceAccount" $virtual.namespace | printf "--webhook-config-owner-namespace=%s")
    "--disable-controllers=heartbeat")
  ($admission.args | default list) }}
{{- include "trowel.controller" (dict
  "root" .
  "name" $name
  "args" $args
  "ports" (list (dict "name" "webhooks" "containerPort" (int $ports.server)))
  "volumes" .Values.extraVolumes
  "volumeMounts" .Values.extraVolumeMounts
  "roles" (dict .Release.Namespace (include "extension.certificateRules" . | fromYamlArray))
  "priorityClassName" (.Values.gardener.runtimeCluster).priorityClassName
  "deploymentLabels" (dict "high-availability-config.resources.gardener.cloud/type" "server")
  "podLabels" (dict
    "networking.gardener.cloud/to-dns" "allowed"
    "networking.gardener.cloud/to-runtime-apiserver" "allowed"
    "networking.resources.gardener.cloud/to-virtual-garden-kube-apiserver-tcp-443" "allowed")) }}
{{- include "extension.webhookService" (dict "root" . "name" $name "deployment" $name) }}
{{- include "extension.companions" (dict "root" . "name" $name) }}
{{- end }}
{{- end }}
