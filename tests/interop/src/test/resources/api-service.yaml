apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: "${version}.${group}"}
spec:
  group: ${group}
  version: ${version}
  groupPriorityMinimum: 10000
  versionPriority: 20
  insecureSkipTLSVerify: true
  service: {namespace: garden, name: gardener-apiserver, port: ${port}}
