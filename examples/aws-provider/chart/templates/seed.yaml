{{- /* What a seed in AWS needs for the control planes of all its shoots, whatever their provider. */}}
{{- if eq (((.Values.gardener).seed).provider | default "") "aws" }}
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: gardener.cloud-fast
  annotations: {resources.gardener.cloud/delete-on-invalid-update: "true"}
provisioner: ebs.csi.aws.com
parameters: {type: gp3, encrypted: "true"}
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
{{- if include "trowel.isOn" .Values.mtuCustomizer.enabled }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: mtu-customizer, namespace: {{ quote .Release.Namespace }}}
spec:
  selector:
    matchLabels: {k8s-app: mtu-customizer}
  template:
    metadata:
      labels: {k8s-app: mtu-customizer}
    spec:
      hostNetwork: true
      automountServiceAccountToken: false
      priorityClassName: gardener-system-900
      tolerations: [{operator: Exists}]
      initContainers:
        - name: mtu-customizer
          image: {{ quote .Values.mtuCustomizer.image }}
          # Only real interfaces have a device.
          command: [sh, -c, 'cd /sys/class/net; for it in */device; do ip link set dev "${it%/device}" mtu 1460; done']
          securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [NET_ADMIN]}}
      containers:
        - name: pause
          image: {{ quote .Values.mtuCustomizer.pauseImage }}
          securityContext: {allowPrivilegeEscalation: false}
{{- end }}
{{- end }}
