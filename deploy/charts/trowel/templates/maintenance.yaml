{{- define "maintenance.shootRules" }}
- {apiGroups: [core.gardener.cloud], resources: [shoots, namespacedcloudprofiles], verbs: [get, list, watch]}
{{- if not .observeOnly }}
- {apiGroups: [core.gardener.cloud], resources: [shoots, shoots/status], verbs: [patch]}
- {apiGroups: [events.k8s.io], resources: [events], verbs: [create]}
- {apiGroups: [core.gardener.cloud], resources: [secretbindings], verbs: [get]}
- {apiGroups: [security.gardener.cloud], resources: [credentialsbindings], verbs: [list, create]}
{{- end }}
{{- end }}

{{- with .Values.maintenance }}
{{- if .enabled }}
{{- $shootRules := include "maintenance.shootRules" . | fromYamlArray }}
{{- $clusterRules := list (dict "apiGroups" (list "core.gardener.cloud") "resources" (list "cloudprofiles") "verbs" (list "get" "list" "watch")) }}
{{- $args := list "maintenance" "run" (printf "--observe-only=%t" .observeOnly) }}
{{- $roles := dict }}
{{- range .namespaces }}
{{- $_ := set $roles . $shootRules }}
{{- $args = append $args (printf "--namespace=%s" .) }}
{{- else }}
{{- if not $.Values.maintenance.args }}
{{- fail "maintenance needs a scope: namespaces, or --selector or --all-shoots among its args" }}
{{- end }}
{{- $clusterRules = concat $clusterRules $shootRules }}
{{- end }}
{{- include "trowel.controller" (dict "root" $ "name" (printf "%s-maintenance" $.Release.Name)
  "args" (concat $args .args) "clusterRules" $clusterRules "roles" $roles) }}
{{- end }}
{{- end }}
