apiVersion: v1
kind: ConfigMap
metadata:
  name: seed-info
  namespace: garden
data:
  seed: ${seed:name}
  region: ${seed:region}
  providerImage: ${image:provider}
