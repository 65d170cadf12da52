{{- with .Values.storageclass }}
{{- if and (include "trowel.isOn" .enabled) (not (include "trowel.isOn" $.Values.gardenRbacOnly)) }}
{{- $name := printf "%s-storageclass" $.Release.Name }}
{{- $controller := dict "root" $ "name" $name }}
{{- $args := list "storageclass" "run" (printf "--journal-namespace=%s" .journalNamespace) }}
{{- if include "trowel.isOn" .onShoots }}
{{- $args = append $args "--all-shoots" }}
{{- $_ := set $controller "clusterRules" (include "shoots.rules" . | fromYamlArray) }}
{{- $_ := set $controller "podLabels" (include "shoots.podLabels" . | fromYaml) }}
{{- else }}
{{- $_ := set $controller "clusterRules" (list (dict "apiGroups" (list "storage.k8s.io") "resources" (list "storageclasses") "verbs" (list "get" "list" "create" "delete" "patch"))) }}
{{- $_ := set $controller "roles" (dict .journalNamespace (list (dict "apiGroups" (list "") "resources" (list "configmaps") "verbs" (list "get" "list" "create" "update" "delete")))) }}
{{- end }}
{{- if .classes }}
{{- $args = append $args "--filename=/etc/trowel/config/classes.json" }}
{{- $_ := set $controller "volumes" (list (dict "name" "config" "configMap" (dict "name" $name))) }}
{{- $_ := set $controller "volumeMounts" (list (dict "name" "config" "mountPath" "/etc/trowel/config" "readOnly" true)) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ dict "name" $name "namespace" $.Release.Namespace | toJson }}
data:
  classes.json: {{ dict "apiVersion" "v1" "kind" "List" "items" .classes | toJson | quote }}
{{- end }}
{{- include "trowel.controller" (set $controller "args" (concat $args .args)) }}
{{- end }}
{{- end }}
