# The values are those of deploy/charts/extension, which explains them.
image: aws-provider:latest
serves:
  - {kind: Infrastructure, type: aws}
  - {kind: ControlPlane, type: aws}
  - {kind: Worker, type: aws}
  - {kind: Bastion, type: aws}
  - {kind: BackupBucket, type: aws}
  - {kind: BackupEntry, type: aws}
  - {kind: DNSRecord, type: aws-route53}
actuators: [Worker, ControlPlane, BackupEntry]
healthChecks: true
webhooks: {enabled: true, shoots: true}
admission:
  args: [--admission]

# On a seed in AWS, a DaemonSet lowers the MTU of the seed's own nodes, as provider-aws's does.
mtuCustomizer: {enabled: true, image: "alpine:3.24.1", pauseImage: "registry.k8s.io/pause:3.10.2"}

imageVectorOverwrite: null
args: []
extraRules: []
replicas: 1
imagePullSecrets: []
resources:
  requests: {cpu: 50m, memory: 200Mi}
  limits: {memory: 512Mi}
# Most of the SDK's code runs seldom, so less of it is compiled. The heap stays closer to what is alive.
jvmOptions: ["-XX:CompileThresholdScaling=4", "-XX:MinHeapFreeRatio=5", "-XX:NewRatio=8", "-XX:TrimNativeHeapInterval=5000"]
env: []
podLabels: {}
metricsPort: 8080
healthPort: 8081
