apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: spares.sample.example.com
  annotations: {note: "{{ not a template }}"}
spec:
  group: sample.example.com
  scope: Namespaced
  names: {kind: Spare, plural: spares}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
