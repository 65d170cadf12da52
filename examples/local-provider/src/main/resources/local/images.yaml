# A directory needs no programs in the seed, so these are placeholders.
images:
  - {name: cloud-controller-manager, repository: registry.k8s.io/pause, tag: "3.10"}
