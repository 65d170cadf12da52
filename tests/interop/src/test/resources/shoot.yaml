apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: app
  namespace: garden-dev
  annotations:
    confirmation.gardener.cloud/deletion: "true"
    shoot.gardener.cloud/infrastructure-cleanup-wait-period-seconds: "0"
spec:
  cloudProfile: {name: local}
  credentialsBindingName: dev
  region: local
  seedName: north
  kubernetes: {version: "${kubernetesVersion}"}
  networking: {type: example, nodes: 10.250.0.0/16}
  extensions: ${extensions}
  maintenance:
    timeWindow: ${window}
  provider:
    type: local
    infrastructureConfig:
      apiVersion: local.provider.trowel.dev/v1alpha1
      kind: InfrastructureConfig
      cidr: 10.250.0.0/16
      zones: [a, b]
    workers:
      - name: first
        minimum: 1
        maximum: 1
        maxSurge: 1
        maxUnavailable: 1
        zones: [a]
        machine: {type: small, image: {name: example, version: 1.0.0}}
        # Nothing here honours a PodDisruptionBudget, so a drain must not wait for one.
        machineControllerManager: {machineDrainTimeout: 1s}
