apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shards.sample.example.com
  annotations: {note: "{{ not a template }}"}
spec:
  group: sample.example.com
  scope: Namespaced
  names: {kind: Shard, plural: shards}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
