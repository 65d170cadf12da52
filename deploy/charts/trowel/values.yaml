image: trowel:latest

# Each controller is a Deployment with a ServiceAccount of its own. Its args are further flags of its run command.

# For a garden. It needs a scope: namespaces, a --selector among the args, or --all-shoots.
maintenance:
  enabled: false
  # With namespaces, it has permissions on Shoots in those alone.
  namespaces: []
  observeOnly: false
  # A Secret in the release's namespace whose key kubeconfig reaches the garden. Without one, the garden is this cluster.
  gardenKubeconfigSecret: ""
  # Lets it get the Secrets and Quotas in namespaces and credentialsNamespaces. Gardener demands that of whoever creates a
  # CredentialsBinding, which a Shoot with a SecretBinding needs for Kubernetes 1.34. Where it may not, it leaves that
  # upgrade to Gardener's own maintenance.
  readCredentials: true
  # Further namespaces with Secrets or Quotas that SecretBindings name.
  credentialsNamespaces: []
  # Extends readCredentials to every Secret and Quota of the garden.
  readAllCredentials: false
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

# For a garden. The namespace seed-<name> must exist.
seed:
  enabled: false
  name: ""
  # A Secret in the release's namespace whose key kubeconfig reaches the garden. Without one, the garden is this cluster.
  gardenKubeconfigSecret: ""
  # A Secret in the release's namespace whose key kubeconfig reaches the seed cluster.
  # Without one this cluster is the seed, and the chart allows the default bootstrap here.
  kubeconfigSecret: ""
  # The files of --config, by name. One must be config.yaml.
  files: {}
  # Further permissions in all namespaces of this cluster, as for manifest groups.
  extraRules: []
  # Further permissions in all namespaces of the garden, as for the Secret of a spec.secretRef.
  extraGardenRules: []
  args: []

# Renders only what belongs into the garden: the ServiceAccounts and permissions of maintenance and seed.
gardenRbacOnly: false

# Renders the release's namespace too, with the label that lets pods reach the garden's and the shoots' API servers.
# It is for helm template, since helm install needs the namespace beforehand.
renderNamespace: false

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

