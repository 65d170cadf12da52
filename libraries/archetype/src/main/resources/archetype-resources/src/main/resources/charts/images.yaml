# The imageVectorOverwrite of the extension's own chart is laid over this.
images:
  - {name: agent, repository: registry.k8s.io/pause, tag: "3.10"}
