# What an operator puts into a new garden.
apiVersion: v1
kind: Secret
metadata: {name: backups, namespace: garden}
stringData: {account: backups, token: valid}
---
apiVersion: v1
kind: Secret
metadata: {name: zone, namespace: garden}
stringData: {Server: 127.0.0.1, Zone: interop.test, TSIGKeyName: interop, TSIGSecret: "${zoneKey}"}
---
apiVersion: v1
kind: Secret
metadata:
  name: global-monitoring
  namespace: garden
  labels: {gardener.cloud/role: global-monitoring}
stringData: {username: nobody, password: unused}
---
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: local}
spec:
  type: local
  regions:
    - name: local
      zones: [{name: a}, {name: b}]
  kubernetes:
    versions: [{version: "${kubernetesVersion}"}]
  machineTypes:
    - {name: small, cpu: "2", gpu: "0", memory: 4Gi}
    - {name: large, cpu: "8", gpu: "0", memory: 32Gi}
  machineImages:
    - name: example
      versions: [{version: 1.0.0, cri: [{name: containerd}]}]
  providerConfig:
    machineImages:
      - name: example
        versions: [{version: 1.0.0, image: example-1}]
---
apiVersion: v1
kind: Namespace
metadata:
  name: garden-dev
  labels: {gardener.cloud/role: project, project.gardener.cloud/name: dev}
---
apiVersion: core.gardener.cloud/v1beta1
kind: Project
metadata: {name: dev}
spec: {namespace: garden-dev}
