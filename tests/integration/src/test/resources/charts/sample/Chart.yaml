apiVersion: v2
name: sample
version: 1.2.3
dependencies:
  - {name: cache, version: 1.0.0, alias: first}
  - {name: cache, version: 1.0.0, alias: second}
  - {name: unused, version: 1.0.0, condition: unused.enabled}
