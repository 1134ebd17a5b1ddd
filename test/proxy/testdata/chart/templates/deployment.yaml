apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: first, image: app}
        - name: second
          image: app
          resources:
            limits:
              memory: {{ .Values.memory }}
