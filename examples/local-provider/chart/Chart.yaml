apiVersion: v2
name: provider-local
description: A Gardener extension whose cloud is a directory.
version: 0.1.0
