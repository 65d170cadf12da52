image: ${artifactId}:latest

# What the extension serves. The permissions and the registration follow from it.
serves:
#if ($flavour == "service")
  - {kind: Extension, type: "${providerType}"}
#elseif ($flavour == "os")
  - {kind: OperatingSystemConfig, type: "${providerType}"}
#elseif ($flavour == "network")
  - {kind: Network, type: "${providerType}"}
#else
  - {kind: Infrastructure, type: "${providerType}"}
#end

# Further flags, such as --log-level=debug.
args: []

# The file that --config-file names, as a map or as text. It is kept in a ConfigMap, so put no credentials here.
config: null

# Images that replace those of the extension's image vector, as a map or as text:
#   {images: [{name: agent, repository: mirror.example.com/agent}]}
imageVectorOverwrite: null

# Further volumes of the pod, and where the container mounts them.
extraVolumes: []
extraVolumeMounts: []

# Lets the extension deploy components: it may list and write ManagedResources and Secrets.
#if ($flavour == "service" || $flavour == "network")
components: true
#else
components: false
#end

# Lets the extension issue certificates: it may write Secrets, and list all those of the seed.
certificates: false

# Lets the ready-made health checks read workloads and ManagedResources in the seed.
healthChecks: false

webhooks:
  # Whether the extension serves admission webhooks. It may then register them and keep their certificates.
#if ($flavour != "provider")
  enabled: false
#else
  enabled: true
#end
  # The name that the program passes to ExtensionRunner.named. Without a value, it is the chart's.
  name: null
  # Whether some webhooks are for shoots. It may then write ManagedResources and Secrets, and list Pods.
  shoots: false
  # The webhooks that stay off, by name; "*" stands for all.
  disabled: []
  port: 10250
  servicePort: 443

# The separate process that checks objects in the garden, if gardener-operator is given this chart as an admission.
admission:
  # The name that its program passes to ExtensionRunner.named. Without a value, it is admission-acme for provider-acme.
  name: null
  # Without a value, it is the extension's image.
  image: null
  args: []
  disabled: []
  # What its webhooks may read in the garden, as the rules of a ClusterRole.
  gardenRules: []

# Further permissions in all namespaces, as the rules of a ClusterRole.
extraRules: []

# The controllers that stay off in a garden's runtime cluster, by name. Without a list, they are those of the kinds
# that only a seed has, under their default names.
seedOnlyControllers: null

# Whether there is a VerticalPodAutoscaler. Without a value, there is one if Gardener installs the chart.
vpa: {enabled: null}

replicas: 1
imagePullSecrets: []

# The heap may grow to 70% of the memory limit.
resources:
#if ($flavour == "network")
  # Helm's engine runs beside the JVM.
  requests: {cpu: 50m, memory: 256Mi}
  limits: {memory: 640Mi}
#else
  requests: {cpu: 50m, memory: 160Mi}
  limits: {memory: 512Mi}
#end

# Further JVM flags. They overrule those of jvm.options.
jvmOptions: []
env: []
podLabels: {}
metricsPort: 8080
healthPort: 8081

# Gardener fills this in.
gardener: {}
