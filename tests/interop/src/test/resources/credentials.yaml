# The local provider reads the account and its token. Gardener's machine driver reads the kubeconfig.
apiVersion: v1
kind: Secret
metadata: {name: "${account}", namespace: garden-dev}
stringData: {account: "${account}", token: valid}
data: {kubeconfig: "${cloudKubeconfig}"}
---
apiVersion: security.gardener.cloud/v1alpha1
kind: CredentialsBinding
metadata: {name: "${account}", namespace: garden-dev}
provider: {type: local}
credentialsRef: {apiVersion: v1, kind: Secret, name: "${account}", namespace: garden-dev}
