# A policy on each container's cpu and memory.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: quantities}
spec:
  policyName: quantities
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: policy}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: quantities}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  variables:
    - name: containers
      expression: object.spec.containers + object.spec.?initContainers.orValue([])
  validations:
    - message: memory is too small
      expression: >-
        variables.containers.all(c, [c.resources.?limits.?memory, c.resources.?requests.?memory].all(q,
        !q.hasValue() || q.value() == '0' || !quantity(q.value()).isLessThan(quantity('1M'))))
    - message: cpu is too large
      expression: >-
        variables.containers.all(c, [c.resources.?limits.?cpu, c.resources.?requests.?cpu].all(q,
        !q.hasValue() || quantity(q.value()).isLessThan(quantity('10000'))))
