apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "kubequantity.configuration" (list . "mutate") }}
