package filewalk_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubequantity/kubequantity/internal/filewalk"
)

func TestFindFiles_ReturnsLexicalOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	expected := []string{".hidden/.git.yaml", "B.yaml", "a/b/c.json", "a/b.yml", "a/z.YAML", "a-b/a.yaml", "a.yaml", "d.yaml/a.yaml"}
	for _, path := range append([]string{".git/a.yaml", "a/notes.txt", "out/a.yaml"}, expected...) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var actual []string
	for _, file := range (filewalk.Finder{IncludesToolDirectories: true, Exclude: filewalk.Globs{}.With(".", []string{"out"})}).FindFiles([]string{"./"}) {
		actual = append(actual, filepath.ToSlash(file.Name))
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

func TestFindFiles_SearchesRepositoryForApplications(t *testing.T) {
	const application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    path: "
	t.Chdir(t.TempDir())
	err := os.CopyFS(".", fstest.MapFS{
		"jobs/a.yaml":              {},
		"manual/a.yaml":            {},
		"apps/jobs.yaml":           {Data: []byte(application + "jobs")},
		"excluded/manual.yaml":     {Data: []byte(application + "manual")},
		"chart/Chart.yaml":         {},
		"chart/templates/app.yaml": {Data: []byte(application + "{{ .Values.path }}")},
	})
	if err != nil {
		t.Fatal(err)
	}
	finder := filewalk.Finder{Exclude: filewalk.Globs{}.With(".", []string{"excluded"})}
	for path, expected := range map[string]bool{"jobs/a.yaml": true, "manual/a.yaml": false} {
		if actual := finder.FindFiles([]string{path})[0].IsArgoCDSource(); actual != expected {
			t.Errorf("%s: got %t, expected %t", path, actual, expected)
		}
	}
}

func TestFindFiles_FindsApplicationAtAnyOffset(t *testing.T) {
	const application = "\n---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nspec: {source: {path: jobs}}\n"
	t.Chdir(t.TempDir())
	// These offsets put each keyword across the boundary between two reads.
	for offset := 64<<10 - len(application); offset <= 64<<10; offset++ {
		if err := os.WriteFile("all.yaml", []byte(strings.Repeat("#", offset)+application), 0o644); err != nil {
			t.Fatal(err)
		}
		if !(filewalk.Finder{}).FindFiles([]string{"jobs/a.yaml"})[0].IsArgoCDSource() {
			t.Errorf("the Application at offset %d was not found", offset)
		}
	}
}
