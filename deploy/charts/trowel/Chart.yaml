apiVersion: v2
name: trowel
description: Trowel's controllers for shoot maintenance, Seeds, CSI migration and StorageClass migration.
version: 0.1.0
