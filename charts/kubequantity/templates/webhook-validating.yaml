apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "kubequantity.configuration" (list . "validate") }}
  {{- if .Values.selfTest.enabled }}
  # This matches the self-test's dry run alone. It fails closed so that the test can print the cause.
  - name: self-test.validate.kubequantity.io
    {{- include "kubequantity.call" (list . "/self-test") | nindent 4 }}
    failurePolicy: Fail
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ .Release.Namespace | quote }}
    objectSelector:
      matchLabels:
        kubequantity.io/self-test: {{ include "kubequantity.name" . }}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [podtemplates]
        operations: [CREATE]
        scope: Namespaced
  {{- end }}
