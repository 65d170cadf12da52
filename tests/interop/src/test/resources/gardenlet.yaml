apiVersion: gardenlet.config.gardener.cloud/v1alpha1
kind: GardenletConfiguration
gardenClientConnection: {kubeconfig: "${garden}", qps: 200, burst: 300}
seedClientConnection: {kubeconfig: "${seed}", qps: 500, burst: 1000}
shootClientConnection: {qps: 200, burst: 300}
leaderElection: {leaderElect: true, leaseDuration: 90s, renewDeadline: 80s, retryPeriod: 5s}
server:
  healthProbes: {bindAddress: "${address}", port: 2728}
  metrics: {bindAddress: "${address}", port: 2729}
logging: {enabled: false}
monitoring: {shoot: {enabled: false}}
controllers:
  backupEntry: {deletionGracePeriodHours: 0}
  controllerInstallationCare: {syncPeriod: 15s}
  seed: {syncPeriod: 1h, leaseResyncSeconds: 10}
  # This makes it heed the annotation shoot.gardener.cloud/ignore.
  shoot: {respectSyncPeriodOverwrite: true}
  shootCare: {syncPeriod: 30s}
  # The gardenlet has no default for this section, and crashes without it.
  shootStatus: {concurrentSyncs: 1}
seedConfig: ${seedConfig}
