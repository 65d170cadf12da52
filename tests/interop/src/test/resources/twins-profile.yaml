# Two versions expire once the Shoots exist, since no Shoot can be created with an expired one.
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: twins}
spec:
  type: local
  regions:
    - name: local
      zones: [{name: a}, {name: b}]
  kubernetes:
    versions:
      - {version: 1.34.3}
      - {version: 1.34.0}
      - {version: 1.33.5, expirationDate: ${expiry}}
      - {version: 1.32.9, expirationDate: ${expiry}}
  machineTypes:
    - {name: small, cpu: "2", gpu: "0", memory: 4Gi}
  machineImages:
    - name: example
      versions:
        - {version: 1.2.0, cri: [{name: containerd}]}
        - {version: 1.0.0, cri: [{name: containerd}]}
        - {version: 0.9.0, cri: [{name: containerd}], expirationDate: ${expiry}}
