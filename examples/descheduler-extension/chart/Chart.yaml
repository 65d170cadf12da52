apiVersion: v2
name: descheduler-extension
description: A Gardener extension that runs the Kubernetes descheduler for shoots.
version: 0.1.0
