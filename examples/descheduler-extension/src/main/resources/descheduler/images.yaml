# Each release of the descheduler is made for the Kubernetes release with the same minor version.
images:
  - {name: descheduler, repository: registry.k8s.io/descheduler/descheduler, tag: v0.32.1, targetVersion: "< 1.33"}
  - {name: descheduler, repository: registry.k8s.io/descheduler/descheduler, tag: v0.33.0, targetVersion: 1.33.x}
  - {name: descheduler, repository: registry.k8s.io/descheduler/descheduler, tag: v0.34.0, targetVersion: 1.34.x}
  - {name: descheduler, repository: registry.k8s.io/descheduler/descheduler, tag: v0.35.0, targetVersion: 1.35.x}
  - {name: descheduler, repository: registry.k8s.io/descheduler/descheduler, tag: v0.36.0, targetVersion: ">= 1.36"}
