# The log is to show which requests of an extension or a trowel controller were forbidden.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - {level: None, userGroups: ["system:serviceaccounts:garden"]}
  - {level: Metadata, userGroups: ["system:serviceaccounts"]}
