# The values are those of deploy/charts/extension, which explains them.
image: dns-provider:latest
serves:
  - {kind: DNSRecord, type: rfc2136}

args: []
extraRules: []
replicas: 1
imagePullSecrets: []
resources:
  requests: {cpu: 50m, memory: 160Mi}
  limits: {memory: 512Mi}
jvmOptions: []
env: []
podLabels: {}
metricsPort: 8080
healthPort: 8081
