# This request is wrong, but the Pods run. Once stored, it is warned of and never blocked.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: legacy
spec:
  selector:
    matchLabels:
      app: legacy
  template:
    metadata:
      labels:
        app: legacy
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            requests:
              memory: 100m
