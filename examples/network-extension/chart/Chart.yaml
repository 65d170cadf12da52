apiVersion: v2
name: network-extension
description: A Gardener extension that serves Networks of the type example.
version: 0.1.0
