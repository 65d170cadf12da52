{{- define "csi.rules" }}
{{- include "shoots.rules" . }}
- {apiGroups: [extensions.gardener.cloud], resources: [clusters], verbs: [patch]}
- {apiGroups: [extensions.gardener.cloud], resources: [controlplanes], verbs: [get]}
- {apiGroups: [apps], resources: [deployments], resourceNames: [kube-apiserver, kube-controller-manager, kube-scheduler], verbs: [patch]}
{{- end }}

{{- with .Values.csiMigration }}
{{- if and (include "trowel.isOn" .enabled) (not (include "trowel.isOn" $.Values.gardenRbacOnly)) }}
{{- if not (kindIs "string" .migrationVersion) }}
{{- fail "csiMigration.migrationVersion must be in quotes, or 1.20 would become 1.2" }}
{{- end }}
{{- $args := list "csi-migration" "run"
  (required "csiMigration.providerType is required" .providerType | printf "--provider-type=%s")
  (required "csiMigration.migrationVersion is required" .migrationVersion | printf "--migration-version=%s") }}
{{- range $class, $provisioner := .legacyClasses }}
{{- $args = append $args (printf "--legacy-class=%s=%s" $class $provisioner) }}
{{- end }}
{{- include "trowel.controller" (dict "root" $ "name" (printf "%s-csi-migration" $.Release.Name) "args" (concat $args .args)
  "clusterRules" (include "csi.rules" . | fromYamlArray) "podLabels" (include "shoots.podLabels" . | fromYaml)) }}
{{- end }}
{{- end }}
