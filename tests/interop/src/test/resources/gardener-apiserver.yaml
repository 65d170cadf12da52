apiVersion: v1
kind: Namespace
metadata: {name: garden}
---
apiVersion: v1
kind: Service
metadata: {name: gardener-apiserver, namespace: garden}
spec: {type: ExternalName, externalName: localhost}
---
apiVersion: v1
kind: Namespace
metadata: {name: gardener-system-public}
---
# A gardenlet compares this version with its own.
apiVersion: v1
kind: ConfigMap
metadata: {name: gardener-info, namespace: gardener-system-public}
data:
  gardenerAPIServer: "version: ${gardenerVersion}"
