package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubequantity/kubequantity/internal/analysis"
	"github.com/kubequantity/kubequantity/internal/analysistest"
	"github.com/kubequantity/kubequantity/internal/filewalk"
	"github.com/kubequantity/kubequantity/internal/lint"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
)

const (
	application   = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    helm:\n"
	workflow      = "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nspec:\n  templates:\n  - podSpecPatch: "
	helmRelease   = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n"
	limitsPointer = "/spec/template/spec/containers/0/resources/limits"
	partialSpec   = "spec: {template: {spec: {containers: [{name: a, resources: {requests: {cpu: 1}, limits: {cpu: null, memory: «6GiB→6Gi»}}}]}}}\n"
)

// repository marks each fix as «before→after», each other error as «value», and each warning as ‹value›.
var repository = map[string]string{
	"chart/Chart.yaml": "apiVersion: v2\nname: shop\n",
	"chart/values.yaml": `apiVersion: apps/v1
kind: DaemonSet
resources: {requests: {cpu: "{{ .Values.cpu }}", memory: ‹512›}, limits: {cpu: null, memory: «6GiB→6Gi», ephemeral-storage: ""}}
workers:
- initResources: {limits: {memory: «512m», cpu: «2 cores→"2"»}}
  sidecar_resources: {requests: {memory: «2Gi»}, limits: {memory: 1Gi}}
persistence: {size: «8GiB→8Gi», data: {size: «8GB»}, cache: {size: ""}}
server: {persistentVolume: {size: «1GB»}, emptyDir: {sizeLimit: «1GiB→1Gi»}, storage: {size: ‹1GB›}}
volumeClaimTemplates: [{size: «1GB»}, {spec: {resources: {requests: {storage: «1GB»}}}}]
cache: {size: 512MB}
config: {storage: {tsdb: {retention: {size: 50GB}}}, limits: {memory: ‹512m›, series: 5x}}
`,
	"chart/values-comments.yaml": "## memory: 6GiB\n## é\nscript: |\n  #!/bin/sh\n  # a\n    indented\n  b\nnote: 'a\n  # b\n  # c'\n" +
		"# a\n# b\nresources:\n  # cpu: x\n\n  # cpu: y\n  limits: {memory: «6GiB→6Gi»}\n  # kubequantity: ignore syntax\n  # since\n  requests: {cpu: x}\n",
	"chart/values-map.yaml":      "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  values.yaml: |\n    # a\n    # b\n    persistence: {size: «6GiB→6Gi»}\n",
	"chart/values.sops.yaml":     "persistence: {size: 'ENC[AES256_GCM,data:eA==,type:str]'}",
	"chart/values.schema.json":   `{"resources": {"limits": {"memory": "512m"}}}`,
	"chart/ci/small.yaml":        "resources: {limits: {memory: «1024MiB→1024Mi»}}\n",
	"chart/compose.yaml":         "services: {web: {deploy: {resources: {limits: {memory: 512m}}}}}\n",
	"chart/templates/pod.yaml":   podPrefix + "        memory: '{{ .Values.memory }}'\n        cpu: x\n",
	"chart/templates/plain.yaml": podPrefix + "        memory: «6GiB→6Gi»\n",
	"ci/compose.yaml":            "resources: {limits: {memory: 512m}}\n",
	"env/prod-values.json":       `{"resources": {"limits": {"memory": «"6GiB"→"6Gi"»}}}`,

	"argo/block.yaml":  application + "      values: | # é\n\n        a: é\n        resources:\n          limits: {memory: «6GiB→6Gi»}\n",
	"argo/folded.yaml": application + "      values: >-\n        {resources:\n        {limits: {memory: «6GiB→6Gi»}}}\n",
	"argo/quoted.yaml": application + `      values: "a: \"\u00e9\t\\\\\"\nresources:\n  limits:\` + "\n" + `        \n    memory: «\"6GiB\"→\"6Gi\"»\n    cpu: «2 cores→\"2\"»"`,
	"argo/single.yaml": application + "      values: 'resources: {limits: {cpu: ''1'', memory: «''6GiB''→''6Gi''»}}'\n",
	"argo/app.json": `{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "spec": {"sources": [{"helm": ` +
		`{"values": "a: \ud83d\ude00\nresources: {limits: {memory: «6GiB→6Gi»}}"}}]}}`,
	"argo/object.yaml": application + "      valuesObject: {resources: {limits: {memory: «6GiB→6Gi»}}}\n      parameters:\n" +
		"      - {name: 'pools[0].resources.limits.memory', value: «6GiB→6Gi»}\n      - {name: timeout, value: 512m}\n",
	"argo/set.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nspec:\n  template:\n    spec:\n      source:\n        helm:\n" +
		"          values: |\n            {{- if .big }}\n            resources: {limits: {cpu: {{ .cpu }}, memory: «6GiB→6Gi»}}\n            {{- end }}\n",
	"argo/workflow.yaml": workflow + `'{"containers": [{"resources": {"limits": {"cpu": "{{inputs.cpu}}", "memory": «"6GiB"→"6Gi"»}}}]}'`,
	"k3s.yaml": "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nspec:\n  set: {persistence.size: «6GiB→6Gi»}\n" +
		"  valuesContent: 'persistence: {size: «6GiB→6Gi»}'\n",
	"flux/release.yaml": helmRelease + "  values: {resources: {requests: {cpu: 1}, limits: {cpu: null, memory: «6GiB→6Gi»}}}\n" +
		"  postRenderers:\n  - kustomize:\n      patches:\n      - target: {kind: Deployment}\n        patch: |\n" +
		"          - {op: add, path: " + limitsPointer + ", value: {memory: «6GiB→6Gi»}}\n",
	"flux/nested.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  patches:\n  - target: {kind: Application}\n" +
		"    patch: |\n      - op: replace\n        path: /spec/source/helm/values\n        value: |\n          persistence: {size: «6GiB→6Gi»}\n",
	"flux/claim.yaml": "apiVersion: v1\nkind: PersistentVolumeClaim\nspec:\n  resources:\n    requests:\n      storage: ${SIZE:=«8GiB→8Gi»}\n    limits: {storage: '${LIMIT}'}\n",

	"prod/kustomization.yaml": `patches:
- path: deep/limits.yaml
- {path: operations.json, target: {kind: Deployment}}
- target: {kind: StatefulSet}
  patch: |
    kind: not-important
    ` + partialSpec + `patchesStrategicMerge:
- old.yaml
- |
  apiVersion: apps/v1
  kind: Deployment
  ` + partialSpec + `helmCharts:
- valuesFile: shop.yaml
  valuesInline: {resources: {limits: {memory: «6GiB→6Gi»}}}
`,
	"prod/deep/limits.yaml": "apiVersion: apps/v1\nkind: Deployment\n" + partialSpec,
	"prod/old.yaml":         "apiVersion: sparkoperator.k8s.io/v1beta2\nkind: SparkApplication\nspec: {driver: {coreLimit: 500m}}\n",
	"prod/pod.yaml":         podPrefix + "        memory: FROM_OVERLAY\n        cpu: «LOTS»\n",
	"prod/shop.yaml":        "resources: {limits: {memory: «6GiB→6Gi»}}\n",
	"prod/operations.json": `[{"op": "replace", "path": "` + limitsPointer + `/memory", "value": «"6GiB"→"6Gi"»},` + "\n" +
		`{"op": "test", "path": "` + limitsPointer + `/memory", "value": "7GiB"}]`,

	"ignored.yaml": podPrefix + "        # kubequantity: ignore octal, too-small\n        # It is meant.\n        memory: 512m\n" +
		"        cpu: 500 # kubequantity: ignore many-cores\n        ephemeral-storage: «512m» # kubequantity: ignore syntax\n",
	"argo/ignored.yaml": application + "      values: |\n        persistence:\n          # kubequantity: ignore syntax\n          size: 6GiB\n",

	"other/jinja.yaml":           "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ name }}\n{% if labels %}\n  labels: {}\n{% endif %}\n",
	"other/terraform.yaml":       "apiVersion: v1\nkind: Pod\n%{ for key in keys ~}\n${key}: 1\n%{ endfor ~}\n",
	"other/go.yaml":              "{{/* a\nb: ] */}}\napiVersion: v1\nkind: Pod\nmetadata:\n  name: \"{{ include \"name\" . }}\"\n",
	"other/templates/quoted.yml": podPrefix + "        memory: '{{ memory }}'\n",
	"other/renovate.json":        "{\n// a comment\n\"a\": [}",
	"other/playbook.yaml":        "- k8s:\n    apiVersion: v1\n    kind: Pod\n  broken: [\n",
	"broken/rule.yaml":           "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n    {{ $labels.job }}\n  b: c«:» d\n",
	"broken/second.yaml":         "apiVersion: v1\nkind: ConfigMap\n---\na: b«:» c\n",
}

var findingMarker = regexp.MustCompile(`«([^»→]*)(?:→([^»]*))?»|‹([^›]*)›`)

// parseMarkers returns a file before and after its fixes, and the position and severity of each marker.
func parseMarkers(text string) (before, after string, expected []string) {
	for _, found := range findingMarker.FindAllStringIndex(text, -1) {
		head, severity := findingMarker.ReplaceAllString(text[:found[0]], "$1$3"), analysis.Error
		if strings.HasPrefix(text[found[0]:], "‹") {
			severity = analysis.Warning
		}
		column := len([]rune(head[strings.LastIndex(head, "\n")+1:])) + 1
		expected = append(expected, fmt.Sprintf("%d:%d %s", strings.Count(head, "\n")+1, column, severity))
	}
	return findingMarker.ReplaceAllString(text, "$1$3"), findingMarker.ReplaceAllString(fixMarker.ReplaceAllString(text, "$2"), "$1$3"), expected
}

func isAboveNote(f report.Finding) bool { return f.Severity > analysis.Note }

func TestFix_LocatesAndEditsValuesInRepository(t *testing.T) {
	linter := lint.Linter{Engine: analysistest.NewEngine(t, "")}
	for _, lineEnd := range []string{"\n", "\r\n"} {
		t.Chdir(t.TempDir())
		for name, text := range repository {
			before, _, _ := parseMarkers(strings.ReplaceAll(text, "\n", lineEnd))
			if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(before), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for name, text := range repository {
			before, after, expected := parseMarkers(strings.ReplaceAll(text, "\n", lineEnd))
			// Each file is named alone, as pre-commit does.
			for _, file := range (filewalk.Finder{}).FindFiles([]string{name}) {
				var actual []string
				for _, f := range linter.Fix(file, []byte(before), selectNone).Remaining.Findings {
					if isAboveNote(f) {
						actual = append(actual, fmt.Sprintf("%d:%d %s", f.Line, f.Column, f.Severity))
					}
				}
				if fmt.Sprint(actual) != fmt.Sprint(expected) {
					t.Errorf("%s: got %v, expected %v", name, actual, expected)
				}
				if fixed := linter.Fix(file, []byte(before), isAboveNote).Output; string(fixed) != after {
					t.Errorf("%s became\n%s\nwant\n%s", name, fixed, after)
				}
			}
		}
	}
}

// FuzzRepository passes arbitrary text to the readers of values, patches, strings of YAML and templates.
func FuzzRepository(f *testing.F) {
	names := []string{"a.yaml", "values.yaml", "kustomization.yaml", "patch.yaml"}
	for _, text := range repository {
		before, _, _ := parseMarkers(text)
		for index := range names {
			f.Add(uint8(index), []byte(before))
		}
	}
	linter := lint.Linter{Engine: analysistest.NewEngine(f, "")}
	var files []*filewalk.File
	for _, name := range names {
		files = append(files, filewalk.Finder{StdinName: filepath.Join(f.TempDir(), name)}.FindFiles([]string{filewalk.Stdin})...)
	}
	f.Fuzz(func(t *testing.T, index uint8, input []byte) {
		checkFix(t, linter, files[int(index)%len(files)], input)
	})
}

func TestCheck_OmitsOtherValuesFromExcerpt(t *testing.T) {
	e := analysistest.NewEngine(t, "")
	const container = `{"args": ["SECRET: "], "resources": {"limits": {"memory": "1GB"}}, "env": [{"name": "A", "value": "SECRET"}]}`
	for _, text := range []string{
		`{"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [` + container + `]}}`,
		"apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - {args: [a,\n    SECRET], resources: {limits: {memory: 1GB}}, command: [SECRET]}\n",
		workflow + `'{"containers": [` + container + `]}'`,
		application + `      values: "args: [SECRET]\nresources:\n  limits:\n    memory: 1GB # c\nenv: {A: SECRET}"`,
		"apiVersion: v1\nkind: Pod\nvalue: \"SECRET\n",
		"apiVersion: v1\nkind: Pod\nvalue: *SECRET\n",
	} {
		if findings := analysistest.Check(e, text); len(findings) != 1 || strings.Contains(fmt.Sprint(findings), "SECRET") {
			t.Errorf("%s: got %+v", text, findings)
		}
	}
}

func TestAnalyze_OnlyWarnsOnHelmValuesInRequest(t *testing.T) {
	const values = "{containers: [{name: a, resources: {limits: {memory: 6GiB}}}]}"
	for _, text := range []string{helmRelease + "  values: " + values, application + "      valuesObject: " + values} {
		linter := lint.Linter{Engine: analysistest.NewEngine(t, "")}
		object := linter.CheckBytes(new(manifest.Source), []byte(text)).Objects[0].Object
		object.Origin = analysis.FromServer
		findings := linter.Engine.Analyze(object)
		if len(findings) != 1 || findings[0].Severity != analysis.Warning || findings[0].Fix.Text != "" {
			t.Errorf("%s: got %+v", text, findings)
		}
	}
}
