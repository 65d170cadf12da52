# Each release of the descheduler is made for the Kubernetes release with the same minor version.
# Older shoots get v0.34 too. Earlier releases exit while a shoot has fewer than two nodes, and its nodes wait for them.
images:
  - {name: descheduler, repository: registry.k8s.io/descheduler/descheduler, tag: v0.34.0, targetVersion: "< 1.35"}
  - {name: descheduler, repository: registry.k8s.io/descheduler/descheduler, tag: v0.35.0, targetVersion: 1.35.x}
  - {name: descheduler, repository: registry.k8s.io/descheduler/descheduler, tag: v0.36.0, targetVersion: ">= 1.36"}
