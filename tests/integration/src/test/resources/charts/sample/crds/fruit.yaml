apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apples.sample.example.com
  annotations: {note: "{{ not a template }}"}
spec:
  group: sample.example.com
  scope: Namespaced
  names: {kind: Apple, plural: apples}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
---
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pears.sample.example.com
  annotations: {note: "{{ not a template }}"}
spec:
  group: sample.example.com
  scope: Namespaced
  names: {kind: Pear, plural: pears}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
