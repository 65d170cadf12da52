# An invented cloud. Only the fields that maintenance reads are here.
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata:
  name: acme
spec:
  type: acme
  kubernetes:
    versions:
    - {version: 1.35.0, classification: preview}
    - {version: 1.34.3, classification: supported}
    - {version: 1.34.1, classification: deprecated}
    - {version: 1.33.7, classification: deprecated, expirationDate: "2027-04-30T23:59:59Z"}
    - {version: 1.32.9, classification: deprecated, expirationDate: "2027-01-31T23:59:59Z"}
  machineTypes:
  - {name: medium, architecture: amd64}
  - {name: medium-arm, architecture: arm64}
  machineImages:
  - name: stoneos
    updateStrategy: minor
    versions:
    - {version: "15.10", architectures: [amd64]}
    - {version: "15.9", architectures: [amd64, arm64], expirationDate: "2027-03-15T23:59:59Z"}
