package filewalk

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kubequantity/kubequantity/internal/helmchart"
	"github.com/kubequantity/kubequantity/internal/manifest"
)

// layout indexes the charts and kustomizations around the inputs of one run. Its paths are absolute.
type layout struct {
	Finder
	workingDirectory string
	// walked contains the directory arguments. searchRoots maps a directory to the root of its search.
	walked         []string
	searchRoots    map[string]string
	kustomizations []string
	// charts contains the real path of each chart in ascending order.
	charts, helmfiles []string
	walkRoots         []walkRoot
	// referenced has the real path of each patch or values file that a kustomization names.
	referenced map[string]manifest.Content
	// visited contains the directories that were searched for a kustomization, and kustomized those that have one.
	visited, kustomized map[string]bool
}

// walkRoot is a directory argument.
type walkRoot struct{ name, realPath string }

func (l *layout) makeAbsolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.workingDirectory, path)
}

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

func isKustomization(name string) bool { return slices.Contains(kustomizationNames, name) }

// visitAncestors finds the kustomizations and charts in the ancestors of path, up to the repository root.
func (l *layout) visitAncestors(path string) {
	for directory := filepath.Dir(path); !l.visited[directory]; directory = filepath.Dir(directory) {
		l.visited[directory] = true
		for _, name := range append([]string{helmchart.MetadataName}, kustomizationNames...) {
			if candidate := filepath.Join(directory, name); isRegular(candidate) {
				l.addLayoutFile(candidate)
			}
		}
		if isRepositoryRoot(directory) {
			return
		}
	}
}

// addSearchRoot records the root of the Git repository that contains directory, or else the working directory if
// that contains it, or else "".
func (l *layout) addSearchRoot(directory string) {
	if _, isCached := l.searchRoots[directory]; isCached {
		return
	}
	root := directory
	for !isRepositoryRoot(root) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	switch {
	case isRepositoryRoot(root):
	case containsPath(l.workingDirectory, directory):
		root = l.workingDirectory
	default:
		root = ""
	}
	l.searchRoots[directory] = root
}

func (l *layout) listSearchRoots() []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(l.searchRoots))), func(root string) bool { return root == "" })
}

// readKustomizations reads every kustomization in the inputs' repositories. Their order does not depend on the paths given.
func (l *layout) readKustomizations() {
	for _, root := range l.listSearchRoots() {
		for _, path := range searchFiles(root, isLayoutFile, func(directory string) bool {
			return slices.Contains(l.walked, directory) || directory != root && l.Exclude.match(directory)
		}) {
			l.addLayoutFile(path)
		}
	}
	l.charts = slices.Compact(slices.Sorted(slices.Values(l.charts)))
	slices.Sort(l.kustomizations)
	for _, path := range l.kustomizations {
		if l.kustomized[filepath.Dir(path)] {
			continue
		}
		l.kustomized[filepath.Dir(path)] = true
		// A read error is reported only if the kustomization is also an input.
		file := &File{IsFile: true, Content: manifest.Content{Type: manifest.Kustomization}, Path: path}
		for d := range file.readDocuments {
			for _, field := range manifest.ListReferencedFiles(d) {
				l.referenced[resolveLinks(filepath.Join(filepath.Dir(path), field.Node.Text))] = field.Content
			}
		}
	}
}

var (
	patchName         = regexp.MustCompile(`(?:^|[^a-z])patch(?:es)?(?:[^a-z]|$)`)
	valuesDirectories = []string{"values", "helm-values", "helm_values"}
	templateNames     = []string{"templat", ".tmpl.", ".tpl.", ".j2.", ".jinja"}
)

// classify infers the content of file from its path. For a link whose path implies nothing, it uses the target's.
func (l *layout) classify(file *File) {
	l.classifyAs(file, l.makeAbsolute(file.Name))
	if file.isLink && file.Content.Type == manifest.Manifests && !file.IsInChartTemplates {
		l.classifyAs(file, file.realPath)
	}
}

func (l *layout) classifyAs(file *File, path string) {
	directory := filepath.Dir(path)
	name, directoryName := strings.ToLower(filepath.Base(path)), strings.ToLower(filepath.Base(directory))
	referenced, isReferenced := l.referenced[file.realPath]
	switch {
	case isKustomization(filepath.Base(path)):
		file.Content.Type = manifest.Kustomization
	case isReferenced:
		file.Content = referenced
	case isHelmfile(path):
		file.Content.Type = manifest.Helmfile
	case strings.Contains(name, "values") && !strings.Contains(name, "schema"), slices.Contains(valuesDirectories, directoryName),
		isInChart(directory, "ci"), l.Values.match(path):
		file.Content.Type = manifest.HelmValues
	case strings.Contains(name, "patch") && patchName.MatchString(name), directoryName == "patches":
		// Its kustomization may be in another repository. A manifest read as a patch loses only the findings on absent fields.
		file.Content.Type = manifest.Patch
	}
	file.IsInChartTemplates = isInChart(directory, "templates")
	file.MayHavePlaceholders = file.MayHavePlaceholders || file.Content.Type != manifest.Manifests || l.kustomized[directory] ||
		slices.ContainsFunc(templateNames, func(part string) bool { return strings.Contains(name, part) || strings.Contains(directoryName, part) })
}

// isInChart reports whether directory is, or is below, a chart's subdirectory called name.
func isInChart(directory, name string) bool {
	for ; strings.Contains(directory, name); directory = filepath.Dir(directory) {
		if filepath.Base(directory) == name && isRegular(filepath.Join(filepath.Dir(directory), helmchart.MetadataName)) {
			return true
		}
	}
	return false
}
