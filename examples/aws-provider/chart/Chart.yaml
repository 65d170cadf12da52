apiVersion: v2
name: provider-aws
description: A Gardener extension that runs shoots on AWS.
version: 0.1.0
