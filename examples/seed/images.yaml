images:
  - name: provider
    repository: example.com/provider-local
    tag: v1.0.0
