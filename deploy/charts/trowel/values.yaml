image: trowel:latest

# Each controller is a Deployment with a ServiceAccount of its own. Its args are further flags of its run command.

# In a garden. It needs a scope: namespaces, a --selector among the args, or --all-shoots.
maintenance:
  enabled: false
  # With namespaces, it has permissions on Shoots in those alone.
  namespaces: []
  observeOnly: false
  args: []

# In any cluster.
storageclass:
  enabled: false
  # The desired StorageClasses. Without any, choose live classes in the args.
  classes: []
  journalNamespace: kube-system
  # Work on the shoots of this seed, and not on the cluster itself.
  onShoots: false
  args: []

# In a seed.
csiMigration:
  enabled: false
  providerType: ""
  migrationVersion: ""
  # From the name of a class to its legacy provisioner.
  legacyClasses: {}
  args: []

# In a garden. The namespace seed-<name> must exist.
seed:
  enabled: false
  name: ""
  # A Secret in the release's namespace whose key kubeconfig reaches the seed cluster.
  # Without one the garden's own cluster is the seed, and the chart allows the default bootstrap there.
  kubeconfigSecret: ""
  # The files of --config, by name. One must be config.yaml.
  files: {}
  # Further permissions in all namespaces: for manifest groups, or for the Secret of a spec.secretRef.
  extraRules: []
  args: []

replicas: 1
imagePullSecrets: []

# The heap may grow to 70% of the memory limit; see docs/performance.md.
resources:
  requests: {cpu: 50m, memory: 160Mi}
  limits: {memory: 512Mi}

# Further JVM flags. They overrule those of jvm.options.
jvmOptions: []
env: []
podLabels: {}
metricsPort: 8080
healthPort: 8081

