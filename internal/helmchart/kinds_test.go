package helmchart

import (
	"cmp"
	"testing"
)

func TestIsAmountFree(t *testing.T) {
	const service = "apiVersion: v1\nkind: Service\nmetadata:\n  labels:\n"
	const copyFiles = `{{ range $path, $_ := .Files.Glob "files/*" }}{{ $.Files.Get $path }}{{ end }}`
	for name, c := range map[string]struct {
		file, text, otherFile string
		expected              bool
	}{
		"a Service":                          {text: service, expected: true},
		"a Service and a Pod":                {text: service + "---\nkind: Pod\n"},
		"a computed key":                     {text: service + "    {{ $key }}: a\n", expected: true},
		"a computed top-level key":           {text: service + "{{ $key }}: a\n"},
		"a computed key in another document": {text: service + "---\n  {{ $key }}: a\n"},
		"an include that is not indented":    {text: service + `  {{- include "pod" . }}`},
		"a key of a new dictionary":          {text: `{{ $c := dict }}{{ $_ := set $c "a" 1 }}` + "\n" + service, expected: true},
		"a key of the values":                {text: `{{ $c := .Values }}{{ $_ := set $c "a" 1 }}` + "\n" + service},
		"a key of both":                      {text: `{{ $c := dict }}{{ $_ := set $c "a" 1 }}{{ $_ := set $ "a" 1 }}` + "\n" + service},
		"a dictionary that is reassigned":    {text: `{{ $c := dict }}{{ $c = .Values }}{{ $_ := set $c "a" 1 }}` + "\n" + service},
		"a variable that is declared twice":  {text: `{{ $c := dict }}{{ $c := .Values }}{{ $_ := set $c "a" 1 }}` + "\n" + service},
		"files of CRDs":                      {file: "crds.yaml", text: copyFiles, expected: true},
		"files of CRDs and a Job":            {file: "crds.yaml", text: copyFiles + "\n---\nkind: Job\n"},
		"a file with a CRD":                  {file: "crds.yaml", text: copyFiles, otherFile: "kind: CustomResourceDefinition\nspec:\n  kind: Disk\n", expected: true},
		"a file with a CRD and a Pod":        {file: "crds.yaml", text: copyFiles, otherFile: "kind: CustomResourceDefinition\n---\nkind: Pod\n"},
		"a file with a Pod in JSON":          {file: "crds.yaml", text: copyFiles, otherFile: `{"apiVersion": "v1", "kind": "Pod"}`},
		"other files":                        {text: copyFiles},
	} {
		file := File{Name: "templates/" + cmp.Or(c.file, "a.yaml"), Data: []byte(c.text)}
		chart := Chart{Files: []File{{Name: "files/a", Data: []byte(c.otherFile)}}}
		if actual := chart.IsAmountFree(&file); actual != c.expected {
			t.Errorf("%s: got %t, expected %t", name, actual, c.expected)
		}
	}
}
