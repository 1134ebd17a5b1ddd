package filewalk

import (
	"cmp"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubequantity/kubequantity/internal/helmchart"
	"github.com/kubequantity/kubequantity/internal/helmrelease"
	"github.com/kubequantity/kubequantity/internal/manifest"
)

// This file finds the releases of local charts that the inputs take part in.

func isHelmfile(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".gotmpl")
	return isInputName(name) && (strings.HasPrefix(name, "helmfile") || filepath.Base(filepath.Dir(path)) == "helmfile.d")
}

// addLayoutFile records a file for which isLayoutFile is true.
func (l *layout) addLayoutFile(path string) {
	switch name := filepath.Base(path); {
	case isKustomization(name):
		l.kustomizations = append(l.kustomizations, path)
	case name == helmchart.MetadataName:
		l.charts = append(l.charts, resolveLinks(filepath.Dir(path)))
	default:
		l.helmfiles = append(l.helmfiles, path)
	}
}

func isLayoutFile(path string) bool {
	name := filepath.Base(path)
	return isKustomization(name) || name == helmchart.MetadataName || isHelmfile(path)
}

// getRepository returns the directory tree that the chart or the declaration at a real path may refer to.
// Outside a Git repository and the working directory, that is the directory argument, or else the outermost chart.
func (in *Inputs) getRepository(path string) helmrelease.Repository {
	in.rootMutex.Lock()
	l, root := in.layout, in.findGitRoot(path)
	in.rootMutex.Unlock()
	for _, directories := range [][]string{{l.workingDirectory}, l.walked, l.charts} {
		for index := 0; root == "" && index < len(directories); index++ {
			if directory := resolveLinks(directories[index]); containsPath(directory, path) {
				root = directory
			}
		}
	}
	return helmrelease.Repository{Root: cmp.Or(root, filepath.Dir(path)), ReadFile: in.ReadFile, ReadDocuments: in.readDocuments}
}

// findGitRoot returns the innermost Git work tree that contains a real path, or "".
func (in *Inputs) findGitRoot(path string) string {
	root, isCached := in.gitRoots[path]
	if !isCached {
		if root = path; !isRepositoryRoot(path) {
			root = ""
			if parent := filepath.Dir(path); parent != path {
				root = in.findGitRoot(parent)
			}
		}
		in.gitRoots[path] = root
	}
	return root
}

// ReadFile returns the content of the file at a real path, or what File.SetContent replaced it with.
func (in *Inputs) ReadFile(path string) ([]byte, error) {
	if content := in.newReader(path).content; content != nil {
		return content, nil
	}
	return (&File{Path: path}).ReadAll()
}

// newReader returns a file that reads a real path, and that is not classified.
func (in *Inputs) newReader(path string) *File {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	file := &File{Name: path, IsFile: true, Path: path, realPath: path}
	if input := in.byRealPath[path]; input != nil {
		file.content = input.content
	}
	return file
}

func (in *Inputs) readDocuments(path string) iter.Seq[*manifest.Document] {
	file := in.newReader(path)
	in.layout.classify(file)
	return file.readDocuments
}

// readDeclarations returns the releases that the inputs' repositories declare, in the order of their files.
func (in *Inputs) readDeclarations() (releases []helmrelease.Release) {
	l := in.layout
	paths, keywords := slices.DeleteFunc(slices.Clone(l.helmfiles), l.Exclude.match), helmrelease.Keywords
	if len(l.charts) == 0 {
		// Only the names of files of values matter, and readKustomizations has those in kustomizations.
		keywords = []string{valueFilesKeyword}
	}
	for _, file := range in.getIndex() {
		if slices.ContainsFunc(keywords, file.mayContain) {
			paths = append(paths, file.path)
		}
	}
	for _, file := range in.Files {
		if file.content != nil || file.SkipReason == "" && file.IsReplaceable() && isHelmfile(file.realPath) {
			paths = append(paths, file.realPath)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return isInChart(filepath.Dir(path), "templates") || isInChart(filepath.Dir(path), "crds")
	})
	for index, path := range paths {
		paths[index] = resolveLinks(path)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		repository := in.getRepository(path)
		for d := range in.readDocuments(path) {
			d.Source.DefersCRDs = true
			releases = append(releases, repository.Read(d, path)...)
		}
	}
	return releases
}

// listValuesFiles returns the real paths of the files of values in releases.
func listValuesFiles(releases []helmrelease.Release) map[string]bool {
	paths := map[string]bool{}
	for _, release := range releases {
		for _, layer := range release.Layers {
			if layer.Root == nil {
				paths[layer.Path] = true
			}
		}
	}
	return paths
}

// classifyValues marks the files of values that declarations name. Without a chart or a Helmfile, File.IsValues
// searches for declarations only if a file needs that.
func (in *Inputs) classifyValues() {
	if len(in.layout.charts)+len(in.layout.helmfiles) == 0 {
		return
	}
	for _, file := range in.Files {
		if file.mayBeValues() && in.getValuesFiles()[file.realPath] {
			file.Content.Type, file.MayHavePlaceholders = manifest.HelmValues, true
		}
	}
}

// ChartReleases are the releases of one local chart.
type ChartReleases struct {
	Repository helmchart.Repository
	// Path is the real path of the chart.
	Path     string
	Releases []helmrelease.Release
}

// ListCharts returns the releases that an input takes part in, grouped by chart, and the real paths of the files of
// values that a remote chart gets. After a call of File.SetContent it reads the declarations again.
func (in *Inputs) ListCharts() (charts []ChartReleases, remoteValues map[string]bool) {
	l := in.layout
	if l.Release != nil {
		return []ChartReleases{{in.getRepository(l.Release.Chart).Repository, l.Release.Chart, []helmrelease.Release{*l.Release}}}, nil
	}
	if !l.Renders || len(l.charts) == 0 {
		return nil, nil
	}
	declared := in.getDeclarations()
	if slices.ContainsFunc(in.Files, func(file *File) bool { return file.content != nil }) {
		declared = in.readDeclarations()
	}
	byChart, isDeclared := map[string][]helmrelease.Release{}, listValuesFiles(declared)
	for _, chart := range l.charts {
		byChart[chart] = nil
	}
	for _, release := range declared {
		byChart[release.Chart] = append(byChart[release.Chart], release)
	}
	remoteValues = listValuesFiles(byChart[""])
	delete(byChart, "")
	containsInput := in.newChartFilter()
	for _, chart := range slices.Sorted(maps.Keys(byChart)) {
		releases := byChart[chart]
		if containsInput(chart) {
			releases = append(in.getRepository(chart).ListOwn(chart, func(path string) bool { return isDeclared[path] }), releases...)
		} else {
			releases = slices.DeleteFunc(slices.Clone(releases), func(release helmrelease.Release) bool {
				return !slices.ContainsFunc(release.Layers, func(layer helmrelease.Layer) bool { return in.byRealPath[layer.Path] != nil })
			})
		}
		if len(releases) > 0 {
			charts = append(charts, ChartReleases{in.getRepository(chart).Repository, chart, releases})
		}
	}
	return charts, remoteValues
}

// newChartFilter returns a function that reports whether a chart or one of its local dependencies contains an input.
func (in *Inputs) newChartFilter() func(chart string) bool {
	hasInput := map[string]bool{}
	for path := range in.byRealPath {
		for ; !hasInput[path]; path = filepath.Dir(path) {
			hasInput[path] = true
		}
	}
	isAnyInChart := slices.ContainsFunc(in.layout.charts, func(chart string) bool { return hasInput[chart] })
	var containsInput func(chart string) bool
	containsInput = func(chart string) bool {
		if _, isKnown := hasInput[chart]; !isKnown && isAnyInChart {
			// The first assignment ends a cycle.
			hasInput[chart] = false
			hasInput[chart] = slices.ContainsFunc(in.getRepository(chart).ListDependencies(chart), containsInput)
		}
		return hasInput[chart]
	}
	return containsInput
}

// GetFile returns the input at a real path, or nil if the paths given do not cover it. It adds a file that is in a
// directory argument, and that the walk left out for its extension. It is safe for concurrent use.
func (in *Inputs) GetFile(path string) *File {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	file := in.byRealPath[path]
	if name, isWalked := in.layout.findWalkedName(path); file == nil && isWalked && !in.layout.Exclude.match(in.layout.makeAbsolute(name)) {
		file = &File{Name: name, IsFile: true, Path: name, realPath: path}
		in.layout.classify(file)
		in.byRealPath[path] = file
	}
	return file
}

// GetName returns the name under which the file at a real path is reported.
func (in *Inputs) GetName(path string) string {
	if file := in.GetFile(path); file != nil {
		return file.Name
	}
	if relative, err := filepath.Rel(resolveLinks(in.layout.workingDirectory), path); err == nil {
		return relative
	}
	return path
}

// findWalkedName returns the name that the walk of a directory argument gives to a real path.
func (l *layout) findWalkedName(path string) (name string, isWalked bool) {
	for _, root := range l.walkRoots {
		if relative, err := filepath.Rel(root.realPath, path); err == nil && filepath.IsLocal(relative) {
			return filepath.Join(root.name, relative), true
		}
	}
	return "", false
}

// FindChart returns the real path of a chart's directory or archive, or "" if path is neither.
func FindChart(path string) string {
	if !isRegular(filepath.Join(path, helmchart.MetadataName)) && (!helmchart.IsArchive(path) || !isRegular(path)) {
		return ""
	}
	return GetRealPath(path)
}

// GetRealPath returns the absolute form of path, without symbolic links.
func GetRealPath(path string) string {
	// Abs fails only without a working directory, and then no file opens.
	absolutePath, _ := filepath.Abs(path)
	return resolveLinks(absolutePath)
}
