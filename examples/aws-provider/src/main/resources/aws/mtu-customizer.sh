#!/bin/sh
# AWS's jumbo frames do not pass its gateways. Only real interfaces have a device.
for device in /sys/class/net/*/device; do
  ip link set dev "$(basename "${device%/device}")" mtu 1460
done
