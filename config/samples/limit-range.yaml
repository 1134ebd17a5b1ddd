# No container in the namespace may have more than 8Gi.
apiVersion: v1
kind: LimitRange
metadata:
  name: team
spec:
  limits:
    - type: Container
      max:
        memory: 8Gi
