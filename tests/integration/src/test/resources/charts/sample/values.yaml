images:
  agent: placeholder
global:
  owner: nobody
zones: [a]
second:
  size: 2
unused:
  enabled: false
