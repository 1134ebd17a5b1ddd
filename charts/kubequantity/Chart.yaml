apiVersion: v2
name: kubequantity
description: An admission webhook that validates and normalizes Kubernetes resource quantities
type: application
version: 0.1.0
appVersion: dev
kubeVersion: ">=1.29.0-0"
keywords: [admission-webhook, resources, quantity, spark]
