# The API server passes 4000m on to a webhook as 4, which is 4 bytes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: four-bytes
spec:
  selector:
    matchLabels:
      app: four-bytes
  template:
    metadata:
      labels:
        app: four-bytes
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            limits:
              memory: 4000m
