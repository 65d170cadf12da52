apiVersion: controllermanager.config.gardener.cloud/v1alpha1
kind: ControllerManagerConfiguration
gardenClientConnection: {kubeconfig: "${garden}", qps: 200, burst: 300}
# Trowel's maintenance looks at this Lease. It is long, so that a busy machine does not lose it.
leaderElection: {leaderElect: true, leaseDuration: 90s, renewDeadline: 80s, retryPeriod: 5s}
server:
  healthProbes: {bindAddress: 127.0.0.1, port: 2718}
  metrics: {bindAddress: 127.0.0.1, port: 2719}
controllers:
  seed: {monitorPeriod: 10m}
  seedExtensionsCheck: {syncPeriod: 10s}
  shootMaintenance: {concurrentSyncs: 5}
