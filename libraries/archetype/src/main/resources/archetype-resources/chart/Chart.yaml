apiVersion: v2
name: ${artifactId}
description: The Gardener extension for the ${flavour} type ${providerType}.
version: 0.1.0
