package lint_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubequantity/kubequantity/internal/analysis"
	"github.com/kubequantity/kubequantity/internal/analysistest"
	"github.com/kubequantity/kubequantity/internal/fieldschema"
	"github.com/kubequantity/kubequantity/internal/filewalk"
	"github.com/kubequantity/kubequantity/internal/kindregistry"
	"github.com/kubequantity/kubequantity/internal/lint"
	"github.com/kubequantity/kubequantity/internal/manifest"
)

const (
	containerPrefix = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - resources:\n"
	templatePrefix  = "apiVersion: template.openshift.io/v1\nkind: Template\n"
)

// markedCase has the markers of the repository test, and the skip reasons that it expects.
type markedCase struct{ fileName, text, skipReasons string }

func runMarkedCases(t *testing.T, cases map[string]markedCase) {
	t.Helper()
	linter, directory := lint.Linter{Engine: analysistest.NewEngine(t, "")}, t.TempDir()
	for name, c := range cases {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			before, after, expected := parseMarkers(strings.ReplaceAll(c.text, "\n", lineEnd))
			for _, file := range (filewalk.Finder{StdinName: filepath.Join(directory, c.fileName)}).FindFiles([]string{filewalk.Stdin}) {
				result := linter.Fix(file, []byte(before), selectNone).Remaining
				var positions, reasons []string
				for _, finding := range result.Findings {
					if isAboveNote(finding) {
						positions = append(positions, fmt.Sprintf("%d:%d %s", finding.Line, finding.Column, finding.Severity))
					}
				}
				for _, skip := range result.Skips {
					reasons = append(reasons, string(skip.Reason))
				}
				if fmt.Sprint(positions) != fmt.Sprint(expected) || strings.Join(reasons, " ") != c.skipReasons {
					t.Errorf("%s: got %v and skips %q, expected %v and %q", name, positions, reasons, expected, c.skipReasons)
				}
				if fixed := linter.Fix(file, []byte(before), isAboveNote).Output; string(fixed) != after {
					t.Errorf("%s: fix wrote\n%s\nexpected\n%s", name, fixed, after)
				}
			}
		}
	}
}

func TestCheck_AnalyzesLiteralTextOfTemplates(t *testing.T) {
	const label = "metadata: {labels: {team: {{ TEAM }}}}\n"
	runMarkedCases(t, map[string]markedCase{
		"action in a label":    {"a.yaml", label + podPrefix + "        memory: «6GiB→6Gi»\n", ""},
		"variables in a map":   {"a.yaml", containerPrefix + "      limits: {cpu: ${C:-é${B}}, memory: ${M:=«6GiB→6Gi»}}\n", ""},
		"action in a value":    {"a.yaml", podPrefix + "        memory: {{ size }}MB\n        cpu: {% if a %}1{% else %}2{% endif %}\n        ephemeral-storage: <%= size %>\n", ""},
		"action in a key":      {"a.yaml", containerPrefix + "      limits:\n        {{ gpu }}: 1\n      requests: {nvidia.com/gpu: 1, memory: «1GB»}\n", ""},
		"action for a map":     {"a.yaml", containerPrefix + "      limits: {{ limits }}\n      requests: {nvidia.com/gpu: 1}\n", ""},
		"absent limit":         {"a.yaml", label + containerPrefix + "      requests: {nvidia.com/gpu: «1»}\n", ""},
		"unrelated statement":  {"a.yaml", "{% set a = 1 %}\n" + containerPrefix + "      requests: {cpu: «2»}\n      limits: {cpu: 1}\n", ""},
		"fields in 2 branches": {"a.yaml", containerPrefix + "{% if a %}\n      requests: {cpu: 2}\n{% else %}\n      limits: {cpu: 1}\n{% endif %}\n", ""},
		"key in 2 branches":    {"a.yaml", podPrefix + "{% if a %}\n        cpu: 1\n{% else %}\n        cpu: 2\n{% endif %}\n", "template-branch"},
		"syntax error too":     {"values.yaml", "a: {env: ${ENV}}\nb:\n«\t»c: 1\n", ""},
		"does not parse":       {"a.yaml", "apiVersion: v1\nkind: Pod\n{% if a %}\nb: [\n{% else %}\nb: {\n{% endif %}\n", "template"},
		"JSON":                 {"a.json", `{"apiVersion": "v1", "kind": "Pod", "a": ${A}, "spec": {"overhead": {"memory": «"6GiB"→"6Gi"»}}}`, ""},
		"Zarf":                 {"a.yaml", podPrefix + "        cpu: ###ZARF_VAR_CPU###\n        memory: '###ZARF_VAR_M###Gi'\n        ephemeral-storage: «1GB»\n", ""},
		"variable name":        {"a.yaml", podPrefix + "        memory: MEMORY_LIMIT\n", ""},
	})
}

func TestCheck_SubstitutesOpenShiftParameters(t *testing.T) {
	formatObjects := func(limits string) string {
		return "objects:\n- apiVersion: v1\n  kind: Pod\n  spec: {containers: [{resources: {limits: {" + limits + "}}}]}\n"
	}
	runMarkedCases(t, map[string]markedCase{
		"default":        {"a.yaml", templatePrefix + "parameters: [{name: M, value: «6GiB→6Gi»}]\n" + formatObjects(`memory: "${M}", ephemeral-storage: "${M}"`), ""},
		"stays a string": {"a.yaml", templatePrefix + "parameters: [{name: C, value: «2 cores→\"2\"»}]\n" + formatObjects(`cpu: "${C}"`), ""},
		"other use":      {"a.yaml", templatePrefix + "parameters: [{name: M, value: «6GiB»}]\nmessage: ${M}\n" + formatObjects(`memory: "${M}"`), ""},
		"no default":     {"a.yaml", templatePrefix + "parameters: [{name: M}, {name: C, value: ''}]\n" + formatObjects(`memory: "${M}", cpu: "${{C}}"`), ""},
		"JSON value":     {"a.yaml", templatePrefix + "parameters: [{name: M, value: «'512'»}]\n" + formatObjects(`memory: "${{M}}"`), ""},
		"with a suffix":  {"a.yaml", templatePrefix + "parameters: [{name: M, value: '6'}]\n" + formatObjects(`memory: «"${M}GiB"», ephemeral-storage: "${M}Gi"`), ""},
		"JSON file": {"a.json", `{"apiVersion": "v1", "kind": "Template", "parameters": [{"name": "M", "value": «"6GiB"→"6Gi"»}], ` +
			`"objects": [{"apiVersion": "v1", "kind": "Pod", "spec": {"overhead": {"memory": "${M}"}}}]}`, ""},
	})
}

func TestCheck_ReadsValuesAndPatchesOrReportsThem(t *testing.T) {
	runMarkedCases(t, map[string]markedCase{
		"broken values":       {"values.yaml", "resources:\n«\t»limits: {memory: 512MB}\n", ""},
		"broken patch":        {"patch.yaml", "- op: add\n  path: a«:» b\n", ""},
		"broken string":       {"a.yaml", application + "      values: |\n        a: b«:» c\n", ""},
		"string past a limit": {"a.yaml", application + "      values: «'»a: " + strings.Repeat("x", 3<<20) + "'\n", ""},
		"other data":          {"a.yaml", "a: b: c\n", "no-kind"},
		"patch with no value": {"patch.yaml", "- {op: remove, path: /a}\n", "no-value"},
		"null parameter": {"a.yaml", application + "      parameters:\n      - {name: resources.limits.cpu, value: 'null'}\n" +
			"      - {name: resources.limits.memory, value: «'null'», forceString: true}\n", ""},
		"null in k3s": {"a.yaml", "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nspec: {set: {resources.limits.cpu: 'Null'}}\n", ""},
		"Flink role":  {"values.yaml", "taskManager: {resources: {requests: {memory: ‹2048m›}}}\n", ""},
	})
}

func TestCheck_AppliesIgnoreComments(t *testing.T) {
	runMarkedCases(t, map[string]markedCase{
		"reason":       {"a.yaml", podPrefix + "        memory: 512m # kubequantity: ignore too-small # syntax isn't the cause\n", ""},
		"unknown rule": {"a.yaml", podPrefix + "        # kubequantity: ignore ‹to-small›\n        memory: «512m»\n", ""},
		"nested keys":  {"a.yaml", containerPrefix + "      # kubequantity: ignore syntax\n      limits:\n        cpu: x\n\n        memory: x\n      requests: {cpu: «x»}\n", ""},
		"first key":    {"a.yaml", podPrefix + "        # kubequantity: ignore syntax\n        cpu: x\n        memory: «x»\n", ""},
		"list item":    {"a.yaml", "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  # kubequantity: ignore syntax\n  - name: a\n    resources: {limits: {cpu: x}}\n  - resources: {limits: {cpu: «x»}}\n", ""},
		"document":     {"a.yaml", "# kubequantity: ignore syntax\n" + invalidPod + "---\n" + podPrefix + "        cpu: «x»\n", ""},
	})
}

func TestCheck_ReportsPanicForOneDocument(t *testing.T) {
	fieldSchema := &fieldschema.Schema{Match: func(string) *fieldschema.Schema { panic("injected") }}
	groupKind := schema.GroupKind{Group: "example.com", Kind: "Disk"}
	linter := lint.Linter{
		Engine:    analysistest.NewEngine(t, "rules: {unreadable: 'off'}"),
		Preloaded: manifest.Definitions{CRDs: kindregistry.CRDs{groupKind: {GroupKind: groupKind, Versions: map[string]*kindregistry.Kind{"v1": {Schema: fieldSchema, IsCustom: true, IsDeclared: true}}}}},
	}
	result := linter.CheckBytes(new(manifest.Source), []byte(invalidPod+"---\napiVersion: example.com/v1\nkind: Disk\n---\n"+invalidPod))
	if actual := formatPositions(result.Findings); actual != "7:17 syntax, 8:1 unreadable, 18:17 syntax" || result.Checked != 2 {
		t.Fatalf("got %s in %d objects", actual, result.Checked)
	}
	if finding := result.Findings[1]; finding.Severity != analysis.Error || !strings.Contains(finding.Message, "internal error") {
		t.Errorf("got %+v, expected an internal error", finding)
	}
}
