package helmchart

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/chart/common"
)

func TestRender_ContinuesAfterFailures(t *testing.T) {
	const partial = "{{ define \"unused\" }}\n\n{{ end }}\n{{ define \"failing\" }}{{ .Values.a.b }}{{ end }}\n{{ define \"computed\" }}text{{ end }}\n"
	chart := &Chart{Files: []File{
		{Name: MetadataName, Role: Metadata, Data: []byte("{apiVersion: v2, name: chart, version: 1.0.0}")},
		{Name: "templates/_helpers.tpl", Role: Partial, Data: []byte(partial)},
		{Name: "templates/b.yaml", Role: Template, Data: []byte(`{{ include "failing" . }}`)},
		{Name: "templates/a.yaml", Role: Template, Data: []byte(`{{ include (print "com" "puted") . }}`)},
	}}
	var renderer Renderer
	defer renderer.Close()
	actual, err := renderer.Render(chart, Options{Templates: []int{2, 3}})
	expected := Rendering{
		Outputs:  []Output{{File: 3, Name: "chart/templates/a.yaml", Text: "text"}},
		Failures: []Failure{{2, "nil pointer evaluating interface {}.b at templates/_helpers.tpl:4"}},
	}
	if err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %+v and the error %v, expected %+v", actual, err, expected)
	}
}

// FuzzScanTemplate checks the functions that read a template without parsing it.
func FuzzScanTemplate(f *testing.F) {
	f.Add("{{ define \"a\" }}\n{{ include \"b\" . }}{{ end }}\n{{- define \"b\" -}}\n{{ end }}", `{{ template "a" }}`)
	f.Add("", "{{ if .a }}{{ $c := dict }}{{ set $c \"a\" 1 }}\nkind: Service\n  {{ $key }}: resources:\n{{ end }}")
	f.Fuzz(func(t *testing.T, partial, template string) {
		files := []*common.File{{Name: "templates/_a.tpl", Data: []byte(partial)}, {Name: "templates/a.yaml", Data: []byte(template)}}
		if pruned := newDefinitionIndex(files).prune(nil)[files[0]]; bytes.Count(pruned, []byte("\n")) != strings.Count(partial, "\n") {
			t.Fatalf("the pruned text %q has other lines", pruned)
		}
		file := File{Name: files[1].Name, Data: files[1].Data}
		if (new(Chart).IsAmountFree(&file) || file.IsConfigMap()) && strings.Contains(template, "\nkind: Pod\n") {
			t.Fatal("a template of a Pod would not be executed")
		}
		for _, condition := range file.ListConditions() {
			if !strings.HasSuffix(template[:condition.Start], "if ") {
				t.Fatalf("the range %v is not a condition", condition)
			}
		}
	})
}
