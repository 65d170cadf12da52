apiVersion: v2
name: provider-rfc2136
description: A Gardener extension that serves DNSRecords of the type rfc2136.
version: 0.1.0
