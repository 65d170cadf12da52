{{- define "seed.gardenRules" }}
- {apiGroups: [core.gardener.cloud], resources: [seeds], resourceNames: [{{ quote .name }}], verbs: [get, list, watch, patch]}
- {apiGroups: [core.gardener.cloud], resources: [seeds/status], resourceNames: [{{ quote .name }}], verbs: [patch]}
- {apiGroups: [core.gardener.cloud], resources: [backupbuckets], verbs: [get, list, create, patch, delete]}
- {apiGroups: [core.gardener.cloud], resources: [shoots, controllerinstallations], verbs: [list]}
- {apiGroups: [""], resources: [namespaces], resourceNames: [{{ printf "seed-%s" .name | quote }}], verbs: [get]}
- {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ quote .name }}], verbs: [get]}
{{- end }}

{{- define "seed.heartbeatRules" }}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ quote .name }}], verbs: [patch]}
{{- end }}

{{/* The default bootstrap, where the cluster of the pod is the seed. */}}
{{- define "seed.hostRules" }}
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
{{- if include "trowel.isOn" .enabled }}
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
{{- end }}
{{- if and .files (not (include "trowel.isOn" $.Values.gardenRbacOnly)) }}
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
{{- $roles := dict (printf "seed-%s" .name) (list (dict "apiGroups" (list "") "resources" (list "secrets") "verbs" (list "list"))) }}
{{- if include "trowel.isOn" (get (.files | default dict) "config.yaml" | toString | fromYaml).heartbeat }}
{{- $_ := set $roles "gardener-system-seed-lease" (include "seed.heartbeatRules" . | fromYamlArray) }}
{{- end }}
{{- include "garden.controller" (dict "root" $ "name" $name "args" (concat $args .args)
  "gardenKubeconfigSecret" .gardenKubeconfigSecret
  "clusterRules" (concat (include "seed.gardenRules" . | fromYamlArray) (.extraGardenRules | default list))
  "roles" $roles
  "hostRules" (concat (include "seed.hostRules" . | fromYamlArray) .extraRules)
  "volumes" $volumes "volumeMounts" $mounts "checksum" (toJson .files | sha256sum)) }}
{{- end }}
{{- end }}
