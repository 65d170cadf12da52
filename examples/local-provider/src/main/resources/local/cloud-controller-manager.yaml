# The provider fills in the replicas, the image, the certificate's Secret and the kubeconfig.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cloud-controller-manager
  labels: {app: cloud-controller-manager, gardener.cloud/role: controlplane}
spec:
  selector:
    matchLabels: {app: cloud-controller-manager}
  template:
    metadata:
      labels: {app: cloud-controller-manager, gardener.cloud/role: controlplane}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: cloud-controller-manager
          securityContext: {allowPrivilegeEscalation: false}
          volumeMounts:
            - {name: tls, mountPath: /etc/tls, readOnly: true}
            - {name: config, mountPath: /etc/cloud, readOnly: true}
      volumes:
        - {name: tls, secret: {secretName: unset}}
        - {name: config, configMap: {name: cloud-provider-config}}
