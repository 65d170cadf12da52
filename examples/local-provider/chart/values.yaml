# The values are those of deploy/charts/extension, which explains them.
image: local-provider:latest
serves:
  - {kind: Infrastructure, type: local}
  - {kind: ControlPlane, type: local}
  - {kind: Worker, type: local}
  - {kind: BackupBucket, type: local}
  - {kind: BackupEntry, type: local}
actuators: [Worker, ControlPlane, BackupEntry]
healthChecks: true
webhooks: {enabled: true}

args: [--cloud-dir=/tmp/cloud, --whole-shoots]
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
