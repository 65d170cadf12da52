# What the gardenlet's chart would install.
apiVersion: v1
kind: Namespace
metadata: {name: garden}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: gardener-system-critical}
value: 999998950
---
# The gardenlet makes a network policy of this. An API server on 127.0.0.1 cannot publish its own address.
apiVersion: v1
kind: Endpoints
metadata: {name: kubernetes, namespace: default}
subsets:
  - addresses: [{ip: "${address}"}]
    ports: [{name: https, port: 443}]
