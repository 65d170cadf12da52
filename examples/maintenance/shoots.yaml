# Takes every update as it comes.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: web
  namespace: garden-shop
spec:
  cloudProfile: {name: acme}
  seedName: north
  kubernetes:
    version: 1.34.1
  maintenance:
    timeWindow: {begin: 220000+0100, end: 230000+0100}
  provider:
    workers:
    - name: main
      machine:
        type: medium
        image: {name: stoneos, version: "15.9"}
---
# Has opted out of updates, which helps only until its versions expire.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: ledger
  namespace: garden-bank
  labels:
    tier: critical
spec:
  cloudProfile: {name: acme}
  seedName: north
  kubernetes:
    version: 1.32.9
  maintenance:
    timeWindow: {begin: 020000+0000, end: 030000+0000}
    autoUpdate: {kubernetesVersion: false, machineImageVersion: false}
  provider:
    workers:
    - name: arm
      machine:
        type: medium-arm
        image: {name: stoneos, version: "15.9"}
