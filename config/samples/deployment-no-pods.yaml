# Every value is well spelled, but under limit-range.yaml the ReplicaSet can create no Pod.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: no-pods
spec:
  replicas: 3
  selector:
    matchLabels:
      app: no-pods
  template:
    metadata:
      labels:
        app: no-pods
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            limits:
              memory: 16Gi
