apiVersion: v1
kind: Service
metadata:
  {{- include "kubequantity.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "kubequantity.selector" . | nindent 4 }}
  ports:
    - name: webhook
      port: 443
      targetPort: webhook
    - name: metrics
      port: 8080
      targetPort: metrics
