apiVersion: v1
kind: Namespace
metadata:
  name: kubequantity
  labels:
    pod-security.kubernetes.io/enforce: restricted
