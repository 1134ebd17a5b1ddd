package e2e

import (
	"strings"
	"testing"
)

func formatRayPool(name, spec string) string {
	return "apiVersion: ray.io/v1\nkind: RayPool\nmetadata: {name: " + name + "}\nspec: " + spec
}

func TestValidate_DenialNamesFieldPath(t *testing.T) {
	startWebhook(t, "")
	s := newNamespace(t)
	limits := func(list string) string { return formatDeployment("a", formatPodSpec("{limits: {"+list+"}}")) }
	custom := func(resources string) string { return formatRayPool("a", formatPodSpec(resources)) }
	for name, c := range map[string]struct{ manifest, expected string }{
		"an ambiguous unit": {custom("{limits: {memory: 512MB}}"), `spec.containers[0].resources.limits[memory]: Invalid value: "512MB": ` +
			`"MB" is not a Kubernetes unit; did you mean "512Mi" or "512M"? (kubequantity/syntax)`},
		"the CRD's pattern accepts it": {custom("{limits: {memory: 1e1.5}}"), `limits[memory]: Invalid value: "1e1.5"`},
		"a list":                       {custom("{limits: {memory: [1Gi]}}"), "(kubequantity/wrong-type)"},
		"no number":                    {custom("{limits: {memory: Mi}}"), "(kubequantity/missing-number)"},
		"exponent too large":           {custom(`{limits: {memory: "1e2147483647"}}`), "(kubequantity/out-of-range)"},
		"text too long":                {custom(`{limits: {memory: "` + strings.Repeat("9", 200_000) + `"}}`), "longer than 128 characters"},
		"negative":                     {custom("{limits: {cpu: -1}}"), "(kubequantity/out-of-range)"},
		"request above limit":          {custom("{limits: {cpu: 1}, requests: {cpu: 2}}"), "requests[cpu]: Invalid value"},
		"half a GPU":                   {custom("{limits: {nvidia.com/gpu: 500m}}"), "limits[nvidia.com/gpu]: Invalid value"},
		"a resource name":              {custom("{limits: {Memory: 1Gi}}"), `did you mean "memory"?`},
		"a divisor": {formatSparkApplication("a", "{env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 10m}}}]}"),
			"spec.driver.env[0].valueFrom.resourceFieldRef.divisor: Invalid value"},
		"half a byte": {formatPod("a", "{limits: {memory: 512m}}"), `The Pod "a" is invalid: spec.containers[0].resources.limits[memory]: ` +
			`Invalid value: "512m": this is 0.512 bytes ("m" means thousandths), so container "app" cannot start; ` +
			`did you mean "512Mi"? (kubequantity/too-small)` + "\n"},
		"canonicalized in a Pod":        {formatPod("a", "{limits: {memory: 4000m}}"), `did you mean "4Gi" or "4000Mi"?`},
		"canonicalized in a Deployment": {limits("memory: 4000m"), `spec.template.spec.containers[0].resources.limits[memory]: Invalid value: "4"`},
		"a Deployment's half a byte":    {limits("memory: 512m"), `did you mean "512Mi"?`},
		"bytes of cpu":                  {limits("cpu: 100Mi"), `did you mean "100m"?`},
		"a billion cores":               {limits("cpu: 1000M"), `"1000m"?`},
		"thousandths overflow":          {limits("memory: 1Ei"), "(kubequantity/out-of-range)"},
		"a Spark job's two errors":      {readSample(t, "spark-rejected"), "* spec.executor.coreLimit: Invalid value: \"<nil>\""},
		"a limit under cores":           {readSample(t, "spark-rejected"), "* spec.driver.coreLimit: Invalid value: \"1200m\""},
		"that limit alone":              {formatSparkApplication("a", "{cores: 2, coreLimit: 1200m}"), "spec.driver.coreLimit: Invalid value"},
		"a quota": {"{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {requests.memory: 500m}}}",
			"spec.hard[requests.memory]: Invalid value"},
		"a cluster-scoped kind": {"{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: a, overhead: {podFixed: {memory: 120m}}}",
			"overhead.podFixed[memory]: Invalid value"},
		"a sidecar's annotation": {strings.Replace(formatDeployment("a", formatPodSpec("{}")), "labels: {app: a}}, spec", "labels: {app: a}, annotations: {sidecar.istio.io/proxyMemory: 256MB}}, spec", 1),
			"spec.template.metadata.annotations[sidecar.istio.io/proxyMemory]: Invalid value"},
	} {
		t.Run(name, func(t *testing.T) {
			testNamespace{t, s.name}.expectRejected(c.manifest, "create").expectOutput(c.expected)
		})
	}
}

func TestValidate_CoversEveryPodTemplateKind(t *testing.T) {
	startWebhook(t, "")
	s := newNamespace(t)
	template := func(policy string) string {
		return "template: {metadata: {labels: {app: a}}, spec: {restartPolicy: " + policy + ", containers: [{name: app, image: app}]," +
			" initContainers: [{name: init, image: app, resources: {limits: {memory: 512m}}}], volumes: [{name: v, emptyDir: {sizeLimit: 5m}}]}}"
	}
	selected := "spec: {selector: {matchLabels: {app: a}}, " + template("Always") + "}"
	for kind, c := range map[string]struct{ apiVersion, body, path string }{
		"Deployment":            {"apps/v1", selected, "spec.template"},
		"ReplicaSet":            {"apps/v1", selected, "spec.template"},
		"StatefulSet":           {"apps/v1", selected, "spec.template"},
		"DaemonSet":             {"apps/v1", selected, "spec.template"},
		"ReplicationController": {"v1", "spec: {" + template("Always") + "}", "spec.template"},
		"PodTemplate":           {"v1", template("Always"), "template"},
		"Job":                   {"batch/v1", "spec: {" + template("Never") + "}", "spec.template"},
		"CronJob":               {"batch/v1", "spec: {schedule: '@daily', jobTemplate: {spec: {" + template("Never") + "}}}", "spec.jobTemplate.spec.template"},
	} {
		s.expectRejected("apiVersion: "+c.apiVersion+"\nkind: "+kind+"\nmetadata: {name: a}\n"+c.body, "create").expectOutput(
			"* "+c.path+".spec.initContainers[0].resources.limits[memory]: ", "* "+c.path+".spec.volumes[0].emptyDir.sizeLimit: ")
	}
}

func TestValidate_AdmitsWithWarnings(t *testing.T) {
	startWebhook(t, "")
	s := newNamespace(t)
	for rule, manifest := range map[string]string{
		"many-cores":       formatPod("a", "{limits: {cpu: 200}}"),
		"too-precise":      formatRayPool("a", formatPodSpec("{limits: {cpu: 0.5m}}")),
		"fractional-bytes": formatPod("a", "{limits: {memory: 1.1Gi}}"),
		"low-memory-limit": formatPod("a", "{limits: {memory: 2Mi}}"),
		"spark-heap":       formatSparkApplication("a", "{memory: 480m}"),
		"spark-overridden": formatSparkApplication("a", "{memory: 1g}, sparkConf: {spark.driver.memory: 2g}"),
		"syntax":           formatRayPool("a", "{extra: {resources: {limits: {memory: 2GB}}}}"),
		"tiny-volume": "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, " +
			"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5}}}}",
	} {
		s.expectAccepted(manifest, "create", "--dry-run=server").expectOutput("(kubequantity/" + rule + ")")
	}
}

func TestValidate_ValidValuesHaveNoFindings(t *testing.T) {
	startWebhook(t, "")
	s := newNamespace(t)
	for _, manifest := range []string{
		formatPod("zero", "{limits: {cpu: 0, memory: 0}}"),
		formatPod("large", "{limits: {cpu: 128, memory: 2Ti, nvidia.com/gpu: 8}, requests: {cpu: 1m, memory: 1M}}"),
		"{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {limits.cpu: 1M}}}",
		"{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Pod, min: {memory: 1}}]}}",
		formatSparkApplication("a", "{cores: 2, coreLimit: 8124m, memory: 6123m, memoryOverhead: '512'}"),
		formatRayPool("a", "{extra: {containers: [{resources: {limits: {memory: $(params.memory), cpu: 0.5}}}]}}"),
	} {
		s.expectAccepted(manifest, "create", "--dry-run=server").expectNoFinding()
	}
}

func TestMutate_AppliesUnambiguousFixes(t *testing.T) {
	startWebhook(t, "")
	s := newNamespace(t)
	s.expectAccepted(readSample(t, "spark-rewritten"), "apply").expectOutput(`spec.driver.memory: changed "4Gi" to "4g"`, `spec.driver.coreLimit: changed "2000m" to "2"`)
	s.expectField("sparkapplication/rewritten", "{.spec.driver}", `{"coreLimit":"2","cores":2,"memory":"4g"}`)

	s.expectAccepted(formatSparkApplication("types", `{cores: "2", coreLimit: 2, sidecars: [{name: a, resources: {limits: {cpu: 0.5, memory: 6GiB}}}]}`), "create")
	s.expectField("sparkapplication/types", "{.spec.driver}",
		`{"coreLimit":"2","cores":2,"sidecars":[{"name":"a","resources":{"limits":{"cpu":"500m","memory":"6Gi"}}}]}`)

	s.expectAccepted("{apiVersion: sparkoperator.k8s.io/v1beta2, kind: ScheduledSparkApplication, metadata: {name: a}, spec: {schedule: '@daily', "+
		"template: {type: Scala, sparkVersion: 3.5.5, mainApplicationFile: a.jar, driver: {}, executor: {memory: 1.5g}}}}", "create")
	s.expectField("scheduledsparkapplication/a", "{.spec.template.executor.memory}", "1536m")

	s.expectAccepted(formatPod("canonicalized", `{limits: {cpu: "8.124"}}`), "create").expectNoFinding()
	s.expectField("pod/canonicalized", "{.spec.containers[0].resources}", `{"limits":{"cpu":"8124m"},"requests":{"cpu":"8124m"}}`)
}
