# The default policy evicts only pods that break their own scheduling rules. A providerConfig replaces its fields.
apiVersion: v1
kind: ConfigMap
metadata:
  name: descheduler-policy
data:
  policy.json: |
    {
      "apiVersion": "descheduler/v1alpha2",
      "kind": "DeschedulerPolicy",
      "profiles": [{
        "name": "default",
        "pluginConfig": [
          {"name": "DefaultEvictor", "args": {"nodeFit": true}},
          {"name": "RemovePodsViolatingInterPodAntiAffinity"},
          {"name": "RemovePodsViolatingNodeAffinity",
           "args": {"nodeAffinityType": ["requiredDuringSchedulingIgnoredDuringExecution"]}},
          {"name": "RemovePodsViolatingTopologySpreadConstraint"}
        ],
        "plugins": {
          "deschedule": {"enabled": ["RemovePodsViolatingInterPodAntiAffinity", "RemovePodsViolatingNodeAffinity"]},
          "balance": {"enabled": ["RemovePodsViolatingTopologySpreadConstraint"]}
        }
      }]
    }
