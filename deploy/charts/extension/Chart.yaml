apiVersion: v2
name: extension
description: A Gardener extension that is built with Trowel.
version: 0.1.0
