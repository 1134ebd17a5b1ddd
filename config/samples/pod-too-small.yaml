# The API server accepts this limit of half a byte, and the container then fails to start.
apiVersion: v1
kind: Pod
metadata:
  name: half-a-byte
spec:
  containers:
    - name: app
      image: app:1
      resources:
        limits:
          memory: 512m
