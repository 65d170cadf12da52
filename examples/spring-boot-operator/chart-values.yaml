# The values with which deploy/charts/extension installs this application.
image: spring-boot-operator:latest
serves:
  - {kind: Infrastructure, type: acme}
args: []
healthChecks: true
webhooks: {enabled: true, name: provider-acme}
replicas: 2
resources:
  requests: {cpu: 50m, memory: 256Mi}
