# The chart's imageVectorOverwrite is laid over this. The image needs a shell, kubectl and ip.
images:
  - {name: agent, repository: docker.io/alpine/k8s, tag: 1.34.1}
