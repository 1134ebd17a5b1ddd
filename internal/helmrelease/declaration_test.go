package helmrelease_test

import (
	"bytes"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"helm.sh/helm/v4/pkg/strvals"

	"github.com/kubequantity/kubequantity/internal/helmrelease"
	"github.com/kubequantity/kubequantity/internal/manifest"
)

var contentTypes = []manifest.ContentType{manifest.Manifests, manifest.Kustomization, manifest.Helmfile}

// FuzzRead checks that no declaration yields a path outside its repository.
func FuzzRead(f *testing.F) {
	for _, path := range []string{"chart", "../outside"} {
		f.Add(uint8(0), "{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {source: {path: "+path+", helm: {valueFiles: ['*.yaml', ../../outside/values.yaml], values: 'a: 1'}}}}")
		f.Add(uint8(0), "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, spec: {generators: [{list: {elements: [{p: "+path+"}]}}], template: {spec: {source: {path: '{{p}}'}}}}}")
		f.Add(uint8(0), "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {chart: {spec: {chart: chart, valuesFiles: ["+path+"/values.yaml]}}, valuesFrom: [{kind: ConfigMap, name: a}]}}")
		f.Add(uint8(1), "{helmGlobals: {chartHome: .}, helmCharts: [{name: "+path+", valuesFile: "+path+"/values.yaml, valuesMerge: merge, valuesInline: {a: 1}}]}")
		f.Add(uint8(2), "{releases: [{name: a, chart: "+path+", values: ["+path+"/values.yaml, {a: 1}], set: [{name: a, value: 1}]}]}")
	}
	directory, err := filepath.EvalSymlinks(f.TempDir())
	if err == nil {
		err = os.CopyFS(directory, fstest.MapFS{"root/chart/Chart.yaml": {}, "root/chart/values.yaml": {}, "outside/Chart.yaml": {}, "outside/values.yaml": {}})
	}
	if err != nil {
		f.Fatal(err)
	}
	root := filepath.Join(directory, "root")
	f.Fuzz(func(t *testing.T, typeIndex uint8, text string) {
		checkPath := func(path string) {
			if path != "" && !strings.HasPrefix(path, root) {
				t.Fatalf("%s is outside the repository", path)
			}
		}
		repository := helmrelease.Repository{
			Root: root, ReadFile: os.ReadFile,
			ReadDocuments: func(path string) iter.Seq[*manifest.Document] {
				checkPath(path)
				return manifest.Split(new(manifest.Source), new(bytes.Buffer))
			},
		}
		source := &manifest.Source{IsFile: true, Content: manifest.Content{Type: contentTypes[int(typeIndex)%len(contentTypes)]}}
		for d := range manifest.Split(source, strings.NewReader(text)) {
			for _, release := range repository.Read(d, filepath.Join(root, "a.yaml")) {
				checkPath(release.Chart)
				for _, layer := range release.Layers {
					checkPath(layer.Path)
				}
			}
		}
	})
}

func TestParseFlag(t *testing.T) {
	for argument, expected := range map[string]string{
		`a.b[0]=1,c=`: "a.b[0]: 1; c: ; ", `a={1,2},b=x\,y,`: `a: {1,2}; b: x\,y; `, `a=-Dx={,b=1`: "a: -Dx={; b: 1; ", `a\=b=c`: `a\=b: c; `, "": "",
		"a": "entry 1 is not KEY=VALUE", "a=1,[=,b=2": "entry 2 is not KEY=VALUE", "a={1": "entry 1 is not KEY=VALUE",
	} {
		var actual strings.Builder
		layers, err := helmrelease.ParseFlag(argument, false)
		for _, layer := range layers {
			actual.WriteString(layer.Parameter + ": " + layer.Root.Text + "; ")
		}
		if err != nil {
			actual.WriteString(err.Error())
		}
		if actual.String() != expected {
			t.Errorf("%s: got %q, expected %q", argument, &actual, expected)
		}
	}
}

// FuzzParseFlag checks that Helm gets the same values from the layers of an argument as from the whole argument.
func FuzzParseFlag(f *testing.F) {
	for _, argument := range []string{"a=1", "a.b=1,c[0]=2", `a=x\,y,b={1,2},c=`, `a\.b=c=d`} {
		f.Add(argument)
	}
	f.Fuzz(func(t *testing.T, argument string) {
		expected, helmErr := strvals.Parse(argument)
		layers, err := helmrelease.ParseFlag(argument, false)
		if helmErr != nil || err != nil {
			return
		}
		actual := map[string]any{}
		for _, layer := range layers {
			if err := strvals.ParseInto(layer.Parameter+"="+layer.Root.Text, actual); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(actual, expected) {
			t.Fatalf("got %v, expected %v", actual, expected)
		}
	})
}
