{{/*
The name of the webhooks' Service and configurations, as the process derives it. It takes a dict with root and name,
which is the one that the program passes to its runner.
*/}}
{{- define "extension.webhookName" }}
{{- $name := toString .name }}
{{- if hasPrefix "runtime-extension-" .root.Release.Namespace }}
{{- $name = printf "%s-runtime" $name }}
{{- end }}
{{- if not (hasPrefix "gardener-" $name) }}
{{- $name = printf "gardener-extension-%s" $name }}
{{- end }}
{{- if not (regexMatch "^[a-z0-9-]{1,62}[a-z0-9]$" $name) }}
{{- fail (printf "the webhooks' Service cannot be named %q; the name may have 63 lower-case letters, digits and -" $name) }}
{{- end }}
{{- $name }}
{{- end }}

{{/* The ports of the webhooks' server and Service, as JSON. */}}
{{- define "extension.webhookPorts" }}
{{- $webhooks := .Values.webhooks | default dict }}
{{- $server := $webhooks.port | default 10250 }}
{{- with .Values.usablePorts }}
{{- $server = index . 2 }}
{{- end }}
{{- dict "server" (int $server) "service" (int ($webhooks.servicePort | default 443)) | toJson }}
{{- end }}

{{/* The flags of any webhook server, as a JSON list. It takes a dict with root and disabled. */}}
{{- define "extension.webhookArgs" }}
{{- $ports := include "extension.webhookPorts" .root | fromJson }}
{{- $args := list
  (printf "--webhook-config-namespace=%s" .root.Release.Namespace)
  (printf "--webhook-config-server-port=%d" (int $ports.server))
  (printf "--webhook-config-service-port=%d" (int $ports.service)) }}
{{- with .disabled }}
{{- $args = append $args (join "," . | printf "--disable-webhooks=%s") }}
{{- end }}
{{- toJson $args }}
{{- end }}

{{/* What it takes to register webhooks, in that cluster. It takes a dict with name and ownerNamespace. */}}
{{- define "extension.registrationRules" }}
{{- $configurations := list "mutatingwebhookconfigurations" "validatingwebhookconfigurations" | toJson }}
{{- /* RBAC cannot limit create to a name. */}}
- {apiGroups: [admissionregistration.k8s.io], resources: {{ $configurations }}, verbs: [create]}
- {apiGroups: [admissionregistration.k8s.io], resources: {{ $configurations }}, resourceNames: [{{ quote .name }}], verbs: [get, patch, delete]}
- {apiGroups: [""], resources: [namespaces], resourceNames: [{{ quote .ownerNamespace }}], verbs: [get]}
{{- end }}

{{/* What it takes to keep the webhooks' certificates, in the release's namespace. */}}
{{- define "extension.certificateRules" }}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, patch, delete]}
{{- end }}

{{/* The Service by which API servers call the webhooks. It takes a dict with root, name and deployment. */}}
{{- define "extension.webhookService" }}
{{- $labels := include "trowel.labels" (dict "root" .root "name" .deployment) }}
{{- $ports := include "extension.webhookPorts" .root | fromJson }}
{{- $open := printf "[{\"protocol\":\"TCP\",\"port\":%d}]" (int $ports.server) | quote }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ quote .name }}
  namespace: {{ quote .root.Release.Namespace }}
  labels: {{ $labels }}
  # Gardener makes of these the network policies that let API servers reach the pods.
  annotations:
    networking.resources.gardener.cloud/from-world-to-ports: {{ $open }}
    networking.resources.gardener.cloud/from-all-webhook-targets-allowed-ports: {{ $open }}
    {{- if not (include "extension.isAdmission" .root) }}
    networking.resources.gardener.cloud/namespace-selectors: '[{"matchLabels":{"kubernetes.io/metadata.name":"garden"}},{"matchLabels":{"gardener.cloud/role":"shoot"}}]'
    networking.resources.gardener.cloud/pod-label-selector-namespace-alias: extensions
    {{- end }}
spec:
  selector: {{ $labels }}
  ports:
    - {name: webhooks, protocol: TCP, port: {{ int $ports.service }}, targetPort: {{ int $ports.server }}}
{{- end }}

{{/* Not empty if gardener-operator renders the chart as one of the two parts of an admission. */}}
{{- define "extension.isAdmission" }}
{{- include "trowel.isOn" ((.Values.gardener).virtualCluster).enabled }}
{{- end }}
