package lint_test

import (
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/kubequantity/kubequantity/internal/analysistest"
	"github.com/kubequantity/kubequantity/internal/filewalk"
	"github.com/kubequantity/kubequantity/internal/lint"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
)

func TestCheck_SplitsLargeList(t *testing.T) {
	const entries = 50
	// Indicators in a string are cheap to parse, and still count toward the limit.
	padding := strings.Repeat(",", manifest.MaxIndicators/(entries-10))
	formatYAMLEntries := func(indent, header string) string {
		entry := indent + "- x: '" + padding + "'\n" + strings.ReplaceAll(header, "@", indent+"  ") + indent + "  spec: {overhead: {cpu: %s}}\n"
		return strings.Repeat(fmt.Sprintf(entry, "1"), entries-1) + "# comment\n\n" + fmt.Sprintf(entry, "1 cores")
	}
	const pod = "@apiVersion: v1\n@kind: Pod\n"
	jsonEntry := `{"x": "` + padding + `", "spec": {"overhead": {"cpu": "%s"}}}`
	jsonEntries := strings.Repeat(fmt.Sprintf(jsonEntry, "1")+", ", entries-1) + fmt.Sprintf(jsonEntry, "1 cores")
	linter := lint.Linter{Engine: analysistest.NewEngine(t, "")}
	for name, text := range map[string]string{
		"kubectl's":  "apiVersion: v1\nitems:\n" + formatYAMLEntries("", pod) + "kind: List\nmetadata:\n  resourceVersion: ''\n",
		"indented":   "apiVersion: v1\nkind: PodList\nitems: # all\n\n" + formatYAMLEntries("  ", ""),
		"CRLF":       strings.ReplaceAll("apiVersion: v1\nitems:\n"+formatYAMLEntries("", pod)+"kind: List", "\n", "\r\n"),
		"JSON":       `{"apiVersion": "v1", "items": [` + jsonEntries + `], "kind": "PodList"}`,
		"JSON lines": "{\n" + `"apiVersion": "v1", "kind": "PodList", "items": [` + strings.ReplaceAll(jsonEntries, "}, ", "},\n  ") + "]\n}",
	} {
		text += "\n---\n" + invalidPod
		result := linter.CheckBytes(new(manifest.Source), []byte(text))
		before, _, _ := strings.Cut(text, "1 cores")
		line, column := strings.Count(before, "\n")+1, len(strings.TrimSuffix(before, `"`))-strings.LastIndex(before, "\n")
		expected := fmt.Sprintf("%d:%d syntax, %d:17 syntax", line, column, strings.Count(text, "\n"))
		if actual := formatPositions(result.Findings); actual != expected || result.Checked != entries+1 || countSkips(result) != 0 {
			t.Errorf("%s: got %s in %d objects and %d skipped, expected %s", name, actual, result.Checked, countSkips(result), expected)
		}
		if fixed := linter.Fix(new(filewalk.File), []byte(text), selectAll); string(fixed.Output) != strings.NewReplacer(`"1 cores"`, `"1"`, "1 cores", `"1"`, "6GiB", "6Gi").Replace(text) {
			t.Errorf("%s: fix changed other bytes", name)
		}
	}
}

func TestCheck_SkipsUnknownVersion(t *testing.T) {
	linter := lint.Linter{Engine: analysistest.NewEngine(t, "")}
	result := linter.CheckBytes(new(manifest.Source), []byte("{apiVersion: autoscaling/v2beta1, kind: HorizontalPodAutoscaler}"))
	if result.Checked != 0 || countSkips(result) != 1 {
		t.Errorf("got %+v", result)
	}
}

func TestCheck_ParsesLargeCRDOnDemand(t *testing.T) {
	text := `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  versions:
  - schema:
      openAPIV3Schema:
        description: ` + strings.Repeat("x", 40<<10) + `

        properties: {size: {type: string, pattern: '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'}}
    name: v1
  names: {kind: Disk}
---
{apiVersion: example.com/v1, kind: Disk, size: 1GB}
`
	crd, _, _ := strings.Cut(text, "---")
	breakSchema := strings.NewReplacer("properties: {", "properties: a: {").Replace
	breakHeader := strings.NewReplacer("{kind: Disk}", "a: b").Replace
	linter := lint.Linter{Engine: analysistest.NewEngine(t, "")}
	readDocuments := func(text string) iter.Seq[*manifest.Document] {
		return manifest.Split(&manifest.Source{DefersCRDs: true}, strings.NewReader(text))
	}
	for name, c := range map[string]struct {
		text, expected   string
		checked, skipped int
	}{
		"required":                 {text, "14:48 syntax", 2, 0},
		"required, invalid header": {breakHeader(text), "12:11 unreadable", 1, 0},
		"required, invalid schema": {breakSchema(text), "10:22 unreadable", 1, 0},
		"redefined":                {strings.Replace(crd, "pattern:", "title:", 1) + "---\n" + text, "27:48 syntax", 3, 0},
		"unused":                   {crd, "", 0, 1},
		"unused, invalid header":   {breakHeader(crd), "12:11 unreadable", 0, 0},
		"unused, invalid schema":   {breakSchema(crd), "", 0, 1},
		"another kind follows":     {crd + "---\n" + invalidPod, "20:17 syntax", 1, 1},
	} {
		var total lint.Result
		for result := range linter.Check(readDocuments(c.text)) {
			total.Findings, total.Skips = append(total.Findings, result.Findings...), append(total.Skips, result.Skips...)
			total.Checked += result.Checked
		}
		if formatPositions(total.Findings) != c.expected || total.Checked != c.checked || countSkips(total) != c.skipped ||
			c.skipped > 0 && total.Skips[0].Reason != report.SkipCRDSchema {
			t.Errorf("%s: got %+v, expected %q, %d checked and %d skipped", name, total, c.expected, c.checked, c.skipped)
		}
	}
	preloaded := manifest.Split(new(manifest.Source), strings.NewReader(breakSchema(crd)))
	if _, err := lint.LoadDefinitions(linter.Engine, preloaded, "CustomResourceDefinition"); err == nil || !strings.Contains(err.Error(), "10:22") {
		t.Errorf("LoadDefinitions: got %v, expected the syntax error in the schema", err)
	}
}
