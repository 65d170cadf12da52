{{- define "seed.rules" }}
- {apiGroups: [core.gardener.cloud], resources: [seeds], resourceNames: [{{ quote .name }}], verbs: [get, list, watch, patch]}
- {apiGroups: [core.gardener.cloud], resources: [seeds/status], resourceNames: [{{ quote .name }}], verbs: [patch]}
- {apiGroups: [core.gardener.cloud], resources: [backupbuckets], verbs: [get, list, create, patch, delete]}
- {apiGroups: [core.gardener.cloud], resources: [shoots, controllerinstallations], verbs: [list]}
- {apiGroups: [""], resources: [namespaces], resourceNames: [{{ printf "seed-%s" .name | quote }}], verbs: [get]}
- {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ quote .name }}], verbs: [get]}
{{- if not .kubeconfigSecret }}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [gardenlet-leader-election], verbs: [get]}
- {apiGroups: [""], resources: [namespaces], resourceNames: [garden, kube-system], verbs: [get, create, patch]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-identity, {{ printf "trowel-inventory-%s" .name | quote }}], verbs: [get, patch, delete]}
- {apiGroups: [""], resources: [configmaps], verbs: [create]}
- {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [get, create, patch, delete]}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, create, patch]}
{{- end }}
{{- end }}

{{- with .Values.seed }}
{{- if .enabled }}
{{- $name := printf "%s-seed" $.Release.Name }}
{{- $args := list "seed" "run" (required "seed.name is required" .name | printf "--seed-name=%s") }}
{{- $volumes := list }}
{{- if .kubeconfigSecret }}
{{- $args = append $args "--seed-kubeconfig=/etc/trowel/seed/kubeconfig" }}
{{- $volumes = append $volumes (dict "name" "seed" "secret" (dict "secretName" .kubeconfigSecret)) }}
{{- else }}
{{- $args = append $args "--seed-in-cluster" }}
{{- end }}
{{- if .files }}
{{- $args = append $args "--config=/etc/trowel/config/config.yaml" }}
{{- $volumes = append $volumes (dict "name" "config" "configMap" (dict "name" $name)) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ dict "name" $name "namespace" $.Release.Namespace | toJson }}
data: {{ toJson .files }}
{{- end }}
{{- $mounts := list }}
{{- range $volumes }}
{{- $mounts = append $mounts (dict "name" .name "mountPath" (printf "/etc/trowel/%s" .name) "readOnly" true) }}
{{- end }}
{{- include "trowel.controller" (dict "root" $ "name" $name "args" (concat $args .args)
  "clusterRules" (concat (include "seed.rules" . | fromYamlArray) .extraRules)
  "roles" (dict (printf "seed-%s" .name) (list (dict "apiGroups" (list "") "resources" (list "secrets") "verbs" (list "list"))))
  "volumes" $volumes "volumeMounts" $mounts "checksum" (toJson .files | sha256sum)) }}
{{- end }}
{{- end }}
