# Each of these is filled in from the image vector.
images:
  agent: from-the-image-vector

podCIDR: 100.96.0.0/11
mtu: 1460
