images:
  cache: placeholder
size: 1
