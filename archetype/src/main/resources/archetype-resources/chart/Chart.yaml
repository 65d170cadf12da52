apiVersion: v2
name: ${artifactId}
description: The Gardener extension for the provider type ${providerType}.
version: 0.1.0
