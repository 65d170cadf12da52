apiVersion: core.gardener.cloud/v1beta1
kind: Seed
metadata: {name: "${name}"}
spec:
  provider: {type: local, region: local}
  networks:
    pods: ${pods}
    services: ${services}
    nodes: ${nodes}
    shootDefaults: {pods: 10.240.0.0/16, services: 10.241.0.0/16}
  backup:
    provider: local
    credentialsRef: {apiVersion: v1, kind: Secret, namespace: garden, name: backups}
  ingress:
    domain: ingress.${name}.interop.test
    controller: {kind: nginx}
  dns:
    provider:
      type: rfc2136
      credentialsRef: &zone {apiVersion: v1, kind: Secret, namespace: garden, name: zone}
    internal: {type: rfc2136, domain: internal.interop.test, credentialsRef: *zone}
    defaults:
      - {type: rfc2136, domain: external.interop.test, credentialsRef: *zone}
  settings:
    excessCapacityReservation: {enabled: false}
    dependencyWatchdog:
      weeder: {enabled: false}
      prober: {enabled: false}
