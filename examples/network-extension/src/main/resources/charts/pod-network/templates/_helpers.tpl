{{- define "pod-network.labels" -}}
{{ dict "app.kubernetes.io/name" .Release.Name | toJson }}
{{- end }}

{{- define "pod-network.conflist" -}}
{{- $ipam := dict "type" "host-local" "subnet" "NODE_SUBNET" "routes" (list (dict "dst" .Values.podCIDR)) }}
{{- $bridge := dict "type" "bridge" "isDefaultGateway" true "ipMasq" .Values.masquerade "mtu" (int .Values.mtu) "ipam" $ipam }}
{{- dict "cniVersion" "1.0.0" "name" .Release.Name "plugins" (list $bridge) | toJson }}
{{- end }}
