{{/* Gardener admits a CredentialsBinding only from someone who may read the Secret and the Quotas that it names. */}}
{{- define "maintenance.credentialsRules" }}
{{- if and (not (include "trowel.isOn" .observeOnly)) (include "trowel.isOn" (dig "readCredentials" true .)) }}
- {apiGroups: [""], resources: [secrets], verbs: [get]}
- {apiGroups: [core.gardener.cloud], resources: [quotas], verbs: [get]}
{{- end }}
{{- end }}

{{- define "maintenance.shootRules" }}
- {apiGroups: [core.gardener.cloud], resources: [shoots, namespacedcloudprofiles], verbs: [get, list, watch]}
{{- if not (include "trowel.isOn" .observeOnly) }}
- {apiGroups: [core.gardener.cloud], resources: [shoots, shoots/status], verbs: [patch]}
- {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
- {apiGroups: [core.gardener.cloud], resources: [secretbindings], verbs: [get]}
- {apiGroups: [security.gardener.cloud], resources: [credentialsbindings], verbs: [list, create]}
{{- end }}
{{- end }}

{{- with .Values.maintenance }}
{{- if include "trowel.isOn" .enabled }}
{{- $shootRules := include "maintenance.shootRules" . | fromYamlArray }}
{{- $clusterRules := list (dict "apiGroups" (list "core.gardener.cloud") "resources" (list "cloudprofiles") "verbs" (list "get" "list" "watch")) }}
{{- if not (include "trowel.isOn" .observeOnly) }}
{{- /* Not a Role, which could not be installed where the namespace garden does not exist. */}}
{{- $clusterRules = append $clusterRules (dict "apiGroups" (list "coordination.k8s.io") "resources" (list "leases") "resourceNames" (list "gardener-controller-manager-leader-election") "verbs" (list "get")) }}
{{- end }}
{{- $args := list "maintenance" "run" (printf "--observe-only=%t" (include "trowel.isOn" .observeOnly | empty | not)) }}
{{- $roles := dict }}
{{- $credentialsRules := include "maintenance.credentialsRules" . | fromYamlArray }}
{{- if include "trowel.isOn" .readAllCredentials }}
{{- $clusterRules = concat $clusterRules $credentialsRules }}
{{- end }}
{{- if $credentialsRules }}
{{- range .credentialsNamespaces }}
{{- $_ := set $roles . $credentialsRules }}
{{- end }}
{{- end }}
{{- range .namespaces }}
{{- $_ := set $roles . (concat $credentialsRules $shootRules) }}
{{- $args = append $args (printf "--namespace=%s" .) }}
{{- else }}
{{- if not $.Values.maintenance.args }}
{{- fail "maintenance needs a scope: namespaces, or --selector or --all-shoots among its args" }}
{{- end }}
{{- $clusterRules = concat $clusterRules $shootRules }}
{{- end }}
{{- include "garden.controller" (dict "root" $ "name" (printf "%s-maintenance" $.Release.Name)
  "args" (concat $args .args) "clusterRules" $clusterRules "roles" $roles "gardenKubeconfigSecret" .gardenKubeconfigSecret) }}
{{- end }}
{{- end }}
