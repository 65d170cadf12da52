# The chart's imageVectorOverwrite is laid over this. Without a tag, an image has the shoot's Kubernetes version.
images:
  - name: agent
    repository: registry.k8s.io/kubectl
