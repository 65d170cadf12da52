# For `trowel seed run --config`. Every key is optional. Paths are relative to this file.

# The time between passes, and the delay after an error.
syncPeriod: 1m
retryPeriod: 15s

# An older seed cluster is not bootstrapped.
minimumKubernetesVersion: "1.32"

# Invites Shoots. Leave it off unless something else reconciles them on this Seed.
heartbeat: false

# status.allocatable is capacity less reserved. Gardener's scheduler enforces `shoots`.
capacity:
  shoots: 250
reserved:
  shoots: 10

# Where ${image:<name>} is looked up.
imageVector: images.yaml

bootstrap:
  # The built-in components. Each is on unless switched off here.
  namespaces: true
  clusterIdentity: true
  priorityClasses: true
  extensionCrds: true
  # Install these CRDs, such as Gardener's own, in place of Trowel's.
  # crdDirectory: crds

  # How long one component may take to get ready, or to go.
  timeout: 2m

  groups:
    - name: seed-info
      # Files or directories.
      files: [manifests]
      # Groups that must be ready first. They are removed after this one.
      dependsOn: []
      # Whether to take over objects that exist already.
      adopt: false
