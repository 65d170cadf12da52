# The values are those of deploy/charts/extension, which explains them.
image: network-extension:latest
serves:
  - {kind: Network, type: example}
components: true
healthChecks: true

imageVectorOverwrite: null
args: []
extraRules: []
replicas: 1
imagePullSecrets: []
# Helm's engine runs beside the JVM; see docs/helm.md.
resources:
  requests: {cpu: 50m, memory: 256Mi}
  limits: {memory: 640Mi}
jvmOptions: []
env: []
podLabels: {}
metricsPort: 8080
healthPort: 8081
