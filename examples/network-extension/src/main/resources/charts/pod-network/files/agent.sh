#!/bin/sh
# Configures the standard bridge plug-in, which the node's image must have, and keeps a route to each other node.
set -eu
subnet=$(kubectl get node "$NODE_NAME" -o jsonpath='{.spec.podCIDR}')
sed "s#NODE_SUBNET#${subnet:?the node has no pod range yet}#" /config/network.conflist >/cni/.pod-network
mv /cni/.pod-network /cni/10-pod-network.conflist
while true; do
  kubectl get nodes -o jsonpath='{range .items[*]}{.spec.podCIDR} {.status.addresses[?(@.type=="InternalIP")].address}{"\n"}{end}' |
    while read -r range address _; do
      if [ -n "$address" ] && [ "$range" != "$subnet" ]; then ip route replace "$range" via "$address"; fi
    done
  sleep 30
done
