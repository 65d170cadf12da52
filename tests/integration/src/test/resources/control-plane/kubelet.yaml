apiVersion: kubelet.config.k8s.io/v1beta1
authentication:
  webhook:
    cacheTTL: 2m0s
    enabled: true
clusterDNS:
- 100.64.0.10
- 2001:db8::a
containerRuntimeEndpoint: ""
evictionHard:
  memory.available: 100Mi
  nodefs.available: 5%
kind: KubeletConfiguration
later:
  big: 9007199254740993
  factor: 0.9
  mode: "off"
  none: []
logging:
  options:
    json:
      infoBufferSize: "0"
maxPods: 110
memorySwap: {}
registerWithTaints:
- effect: NoSchedule
  key: node.gardener.cloud/critical-components-not-ready
