{{/*
What stands beside a Deployment: its metrics Service, disruption budget and autoscaler. It takes a dict with root and
the Deployment's name.
*/}}
{{- define "extension.companions" }}
{{- $name := .name }}
{{- with .root }}
{{- $labels := include "trowel.labels" (dict "root" . "name" $name) }}
{{- $metadata := dict "name" $name "namespace" .Release.Namespace "labels" (fromJson $labels) | toJson }}
{{- $port := int .Values.metricsPort }}
---
apiVersion: v1
kind: Service
metadata:
  {{- /* Unlike a release's name, a Service's must start with a letter and have no dot. */}}
  name: {{ printf "metrics-%s" $name | replace "." "-" | trunc 63 | trimSuffix "-" | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{ $labels }}
  # Gardener makes of these the network policies that let Prometheus reach the pods.
  annotations:
    {{- if include "extension.isAdmission" . }}
    networking.resources.gardener.cloud/from-all-garden-scrape-targets-allowed-ports: '[{"port":{{ $port }},"protocol":"TCP"}]'
    {{- else }}
    networking.resources.gardener.cloud/from-all-seed-scrape-targets-allowed-ports: '[{"port":{{ $port }},"protocol":"TCP"}]'
    networking.resources.gardener.cloud/namespace-selectors: '[{"matchLabels":{"kubernetes.io/metadata.name":"garden"}}]'
    networking.resources.gardener.cloud/pod-label-selector-namespace-alias: extensions
    {{- end }}
spec:
  clusterIP: None
  selector: {{ $labels }}
  ports:
    - {name: metrics, protocol: TCP, port: {{ $port }}, targetPort: {{ $port }}}
---
# Also for one replica, since Gardener raises their number where a cluster has several zones.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{ $metadata }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ $labels }}
{{- /* Gardener's clusters all have this kind, but its renderer does not list kinds in .Capabilities. */}}
{{- $vpa := (.Values.vpa | default dict).enabled }}
{{- if kindIs "invalid" $vpa | ternary .Values.gardener (include "trowel.isOn" $vpa) }}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {{ $metadata }}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ quote $name }}}
  updatePolicy: {updateMode: Recreate}
  resourcePolicy:
    containerPolicies:
      # The JVM sizes its heap by the memory limit, so that stays.
      - {containerName: controller, controlledValues: RequestsOnly}
{{- end }}
{{- end }}
{{- end }}
