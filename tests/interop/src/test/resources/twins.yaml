# Each is created twice. The patch applies to shoot.yaml with its automatic updates switched off.
twins:
  - name: pinned
    state: Succeeded
    ends: 1.34.0
    patch:
      spec: {kubernetes: {version: 1.34.0}}
  - name: auto
    state: Succeeded
    ends: 1.34.3
    patch:
      spec:
        kubernetes: {version: 1.34.0}
        maintenance: {autoUpdate: {kubernetesVersion: true, machineImageVersion: true}}
  - name: fields
    state: Succeeded
    ends: 1.33.5
    patch:
      spec:
        kubernetes:
          version: 1.32.9
          kubeControllerManager: {podEvictionTimeout: 3m}
          clusterAutoscaler: {maxEmptyBulkDelete: 7}
  - name: pools
    state: Succeeded
    ends: 1.34.3
    patch:
      spec:
        kubernetes: {version: 1.33.5}
        provider:
          workers:
            - {name: image, minimum: 1, maximum: 1, zones: [a], machine: {type: small, image: {name: example, version: 0.9.0}}}
            - name: kubelet
              minimum: 1
              maximum: 1
              zones: [a]
              machine: {type: small, image: {name: example, version: 1.0.0}}
              kubernetes: {version: 1.32.9}
  - name: bare
    state: Succeeded
    ends: 1.34.3
    patch:
      spec:
        kubernetes: {version: 1.33.5}
        credentialsBindingName: null
        networking: null
        provider: {workers: null, infrastructureConfig: null}
        maintenance: {autoUpdate: {machineImageVersion: null}}
  - name: asleep
    state: Succeeded
    ends: 1.33.5
    patch:
      spec:
        kubernetes: {version: 1.32.9}
        hibernation: {enabled: true}
  - name: rotate
    state: Succeeded
    ends: 1.34.3
    patch:
      metadata: {annotations: {maintenance.gardener.cloud/operation: rotate-ssh-keypair}}
      spec: {kubernetes: {version: 1.33.5}}
  - name: retry
    state: Failed
    ends: 1.33.5
    patch:
      metadata: {annotations: {maintenance.shoot.gardener.cloud/needs-retry-operation: "true"}}
      spec: {kubernetes: {version: 1.32.9}}
