package lint_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kubequantity/kubequantity/internal/analysistest"
	"github.com/kubequantity/kubequantity/internal/filewalk"
	"github.com/kubequantity/kubequantity/internal/lint"
)

func formatDeployment(container string) string {
	return "---\n{apiVersion: apps/v1, kind: Deployment, spec: {template: {spec: {containers: [{name: a, " + container + "}]}}}}\n"
}

// interdependentDocuments include pairs in which fixing one changes the findings of the other.
var interdependentDocuments = []string{
	formatDeployment("resources: {limits: {memory: 2Gi}}"),
	formatDeployment("resources: {limits: {memory: 2GiB}}"),
	formatDeployment("resources: {limits: {memory: 1GiB}}, envFrom: [{configMapRef: {name: env}}]"),
	formatDeployment("resources: {limits: {memory: 1Gi}}, envFrom: [{configMapRef: {name: env}}]"),
	formatConfigMap("JAVA_TOOL_OPTIONS: -Xmx4g"),
	formatConfigMap("JAVA_TOOL_OPTIONS: -Xmx4Gi"),
	"---\n{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, max: {memory: 1GiB}}]}}\n",
	"---\n{apiVersion: v1, kind: Service}\n",
	"---\n{apiVersion: example.com/v1, kind: Disk, spec: {size: 512MB}}\n",
	"---\n" + formatDiskCRD(""),
	"---\n" + formatDiskCRD(strings.Repeat("a", 32<<10)),
	"---\n" + localDirectoryPrefix + "    emptyDir:\n      medium: Memory\n",
	"---\nbroken: [\n",
	"---\nmemory: 1Gi\n",
	"---\n{{ if .a }}\n",
}

// formatDiskCRD returns a CRD, which is deferred if description is long.
func formatDiskCRD(description string) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Disk}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: %q
        properties: {spec: {properties: {size: {x-kubernetes-int-or-string: true, pattern: '%s'}}}}
`, description, `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`)
}

func TestFix_ReportsWhatCheckReportsOnTheOutput(t *testing.T) {
	linter := lint.Linter{Engine: analysistest.NewEngine(t, "sparkOperatorVersion: 2.0.1")}
	analysistest.CheckProperty(t, func(t *rapid.T) {
		file := &filewalk.File{IsFile: true, DefersCRDs: true}
		input := strings.Join(rapid.SliceOfN(rapid.SampledFrom(interdependentDocuments), 2, 12).Draw(t, "documents"), "")
		fixed := linter.Fix(file, []byte(input), selectAll)
		actual, expected := fixed.Remaining, linter.CheckBytes(&file.Source, fixed.Output)
		expected.ExplainUnfixed()
		if actual.Objects, expected.Objects = nil, nil; !reflect.DeepEqual(actual, expected) {
			t.Fatalf("got\n%+v\nexpected\n%+v", actual, expected)
		}
	})
}
