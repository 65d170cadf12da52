apiVersion: v2
name: os-extension
description: A Gardener extension that serves OperatingSystemConfigs of the type example.
version: 0.1.0
