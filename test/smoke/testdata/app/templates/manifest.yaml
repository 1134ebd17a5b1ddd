{{ .Values.manifest }}
