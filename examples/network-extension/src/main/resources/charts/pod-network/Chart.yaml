apiVersion: v2
name: pod-network
description: Gives each node's pods a bridge, and routes between nodes that share a subnet.
version: 0.1.0
