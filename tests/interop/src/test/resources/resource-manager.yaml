apiVersion: resourcemanager.config.gardener.cloud/v1alpha1
kind: ResourceManagerConfiguration
sourceClientConnection: {kubeconfig: "${kubeconfig}"}
targetClientConnection: {kubeconfig: "${kubeconfig}"}
leaderElection: {leaderElect: false}
server:
  healthProbes: {bindAddress: "${address}", port: 8081}
  metrics: {bindAddress: "${address}", port: 8080}
  webhooks:
    bindAddress: ${address}
    port: 9443
    tls: {serverCertDir: "${certificates}"}
controllers:
  # As in a shoot's control plane. It leaves objects alone for their first ten minutes.
  garbageCollector: {enabled: true}
  health: {syncPeriod: 15s}
