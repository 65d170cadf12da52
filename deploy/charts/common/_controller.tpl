{{/* Not empty if a switch is on. A switch may come as text, as it does from gardener-operator. */}}
{{- define "trowel.isOn" }}
{{- if and . (ne (toString . | lower) "false") }}true{{ end }}
{{- end }}

{{/* The labels that select a controller's pods, as JSON. It takes a dict with root and name. */}}
{{- define "trowel.labels" }}
{{- dict "app.kubernetes.io/name" .name "app.kubernetes.io/instance" .root.Release.Name | toJson }}
{{- end }}

{{/*
A controller's ServiceAccount and its permissions. It takes a dict:
  root          the chart's context
  name          of all the objects
  clusterRules  permissions in all namespaces
  roles         a map from a namespace to the permissions there
  noLeases      whether its leader election is in another cluster
*/}}
{{- define "trowel.rbac" }}
{{- $name := .name }}
{{- $namespace := .root.Release.Namespace }}
{{- $labels := include "trowel.labels" . | fromJson }}
{{- $roles := deepCopy (.roles | default dict) }}
{{- if not .noLeases }}
{{- $leases := dict "apiGroups" (list "coordination.k8s.io") "resources" (list "leases") "verbs" (list "create" "get" "patch") }}
{{- $_ := set $roles $namespace (append (get $roles $namespace | default list) $leases) }}
{{- end }}
{{- /* Outside its own namespace, a name must tell this release from one in another namespace. */}}
{{- $qualified := printf "%s:%s" $namespace $name }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" $name "namespace" $namespace) }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{ dict "name" $name "namespace" $namespace "labels" $labels | toJson }}
{{- with .clusterRules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ dict "name" $qualified "labels" $labels | toJson }}
rules: {{- toYaml . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{ dict "name" $qualified "labels" $labels | toJson }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $qualified }}}
subjects: {{ toJson $subjects }}
{{- end }}
{{- range $in, $rules := $roles }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ dict "name" $qualified "namespace" $in "labels" $labels | toJson }}
rules: {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{ dict "name" $qualified "namespace" $in "labels" $labels | toJson }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ quote $qualified }}}
subjects: {{ toJson $subjects }}
{{- end }}
{{- end }}

{{/*
One controller process: the objects of trowel.rbac, and its Deployment. It takes that template's dict, with:
  args          the container's arguments, before the flags that every process has
  env, podLabels, deploymentLabels, ports, volumes, volumeMounts, priorityClassName, checksum
*/}}
{{- define "trowel.controller" }}
{{- $values := .root.Values }}
{{- $name := .name }}
{{- $namespace := .root.Release.Namespace }}
{{- $labels := include "trowel.labels" . | fromJson }}
{{- include "trowel.rbac" . }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{ dict "name" $name "namespace" $namespace "labels" (merge dict $labels (.deploymentLabels | default dict)) | toJson }}
spec:
  replicas: {{ $values.replicas }}
  revisionHistoryLimit: 2
  selector:
    matchLabels: {{ toJson $labels }}
  template:
    metadata:
      labels: {{- merge dict $labels $values.podLabels (.podLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: {{ $values.metricsPort | int | quote }}
        prometheus.io/name: {{ quote $name }}
        {{- with .checksum }}
        checksum/config: {{ quote . }}
        {{- end }}
    spec:
      serviceAccountName: {{ quote $name }}
      {{- with .priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- with $values.imagePullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      # A shutdown waits up to 20 s for running reconciles, and then releases the Lease.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: controller
          image: {{ required "image must name the container image" $values.image | quote }}
          args:
            {{- range .args }}
            - {{ toString . | quote }}
            {{- end }}
            - --leader-election-namespace={{ $namespace }}
            - --health-bind-address=:{{ int $values.healthPort }}
            - --metrics-bind-address=:{{ int $values.metricsPort }}
          env:
            - name: JAVA_TOOL_OPTIONS
              value: {{ concat (regexFindAll "(?m)^-\\S+" (.root.Files.Get "jvm.options") -1) $values.jvmOptions | join " " | quote }}
            {{- range concat (.env | default list) ($values.env | default list) }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: {{ int $values.metricsPort }}}
            - {name: health, containerPort: {{ int $values.healthPort }}}
            {{- range .ports }}
            - {{ toJson . }}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            timeoutSeconds: 5
          resources: {{ toJson $values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: {{ append (.volumeMounts | default list) (dict "name" "tmp" "mountPath" "/tmp") | toJson }}
      volumes: {{ append (.volumes | default list) (dict "name" "tmp" "emptyDir" dict) | toJson }}
{{- end }}
