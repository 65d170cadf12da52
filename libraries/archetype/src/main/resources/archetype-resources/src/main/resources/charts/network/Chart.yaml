apiVersion: v2
name: network
description: What each shoot gets.
version: 0.1.0
