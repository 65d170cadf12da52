# The fields named "later" stand for those of a newer Gardener.
apiVersion: extensions.gardener.cloud/v1alpha1
kind: OperatingSystemConfig
metadata:
  name: gardener-node-agent-cpu-original
  labels:
    worker.gardener.cloud/pool: cpu
    provider.extensions.gardener.cloud/mutated-by-controlplane-webhook: "true"
spec:
  type: gardenlinux
  purpose: reconcile
  later: {a: [1]}
  criConfig:
    name: containerd
    cgroupDriver: systemd
    containerd: {sandboxImage: "registry.example/pause:3.10", later: true}
  units:
    - name: gardener-node-agent.service
      enable: true
      later: 1
      filePaths: []
      content: "# A comment.\n[Service]\nRestart = always"
    - name: kubelet.service
      command: start
      enable: true
      later: 2
      filePaths: [/var/lib/kubelet/config/kubelet, /opt/bin/kubelet]
      content: |-
        [Unit]
        After=containerd.service
        [Service]
        Restart=always
        ExecStart=/opt/bin/kubelet \
            --config=/var/lib/kubelet/config/kubelet \
            --v=2 $KUBELET_EXTRA_ARGS
  files:
    - path: /opt/bin/kubelet
      permissions: 493
      later: 3
      content:
        imageRef: {image: "registry.example/hyperkube:v1.34.3", filePathInImage: /kubelet}
    - path: /var/lib/kubelet/config/kubelet
      permissions: 384
      content:
        inline: {encoding: b64, data: KUBELET, later: 4}
    - path: /etc/sysctl.d/99-k8s-general.conf
      permissions: 420
      content:
        inline: {data: "vm.max_map_count = 135217728\n"}
