package filewalk

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kubequantity/kubequantity/internal/helmrelease"
	"github.com/kubequantity/kubequantity/internal/manifest"
)

// Inputs are the files of one run, and the repositories around them.
type Inputs struct {
	Files []*File
	// GetPatchTests and the four functions below read the repositories on their first call.
	GetPatchTests   func() manifest.PatchTests
	getIndex        func() []indexedFile
	getSourcePaths  func() []string
	getDeclarations func() []helmrelease.Release
	getValuesFiles  func() map[string]bool

	layout *layout
	// byRealPath has the file that is read for each real path. mutex guards it while charts are rendered.
	byRealPath map[string]*File
	mutex      sync.Mutex
	// gitRoots caches findGitRoot. rootMutex guards it.
	gitRoots  map[string]string
	rootMutex sync.Mutex
}

func newInputs(l *layout, files []*File) *Inputs {
	in := &Inputs{Files: files, layout: l, byRealPath: make(map[string]*File, len(files)), gitRoots: map[string]string{}}
	in.GetPatchTests = sync.OnceValue(func() manifest.PatchTests { return l.readPatchTests(files, in.getIndex()) })
	in.getIndex = sync.OnceValue(func() []indexedFile { return l.indexRepositories(files) })
	in.getSourcePaths = sync.OnceValue(func() []string { return l.readArgoCDSourcePaths(in.getIndex()) })
	in.getDeclarations = sync.OnceValue(in.readDeclarations)
	in.getValuesFiles = sync.OnceValue(func() map[string]bool { return listValuesFiles(in.getDeclarations()) })
	return in
}

// GetPatchTests returns the patch tests of the file's repository. A stream has none.
func (f *File) GetPatchTests() manifest.PatchTests {
	if f.inputs == nil {
		return nil
	}
	return f.inputs.GetPatchTests()
}

// IsArgoCDSource implements manifest.Repository.
func (f *File) IsArgoCDSource() bool {
	// A source path is relative to an unknown repository root, so it may match at any depth.
	path := filepath.ToSlash(f.inputs.layout.makeAbsolute(f.Name))
	return slices.ContainsFunc(f.inputs.getSourcePaths(), func(sourcePath string) bool { return strings.Contains(path, sourcePath) })
}

// IsValues implements manifest.Repository.
func (f *File) IsValues() bool {
	_, isInChart := slices.BinarySearch(f.inputs.layout.charts, filepath.Dir(f.realPath))
	return f.mayBeValues() && (isInChart && helmrelease.MayBeValues(filepath.Base(f.realPath)) || f.inputs.getValuesFiles()[f.realPath])
}

func (f *File) mayBeValues() bool {
	return f.IsFile && f.Content.Type == manifest.Manifests && !f.IsInChartTemplates
}

// ListRemoteReleases implements manifest.Repository.
func (f *File) ListRemoteReleases(d *manifest.Document) (hasValuesFile []bool) {
	if !f.inputs.layout.Renders || !helmrelease.MayDeclare(d) {
		return nil
	}
	for _, release := range f.inputs.getRepository(f.realPath).Read(d, f.realPath) {
		if release.Chart == "" {
			hasValuesFile = append(hasValuesFile, len(listValuesFiles([]helmrelease.Release{release})) > 0)
		}
	}
	return hasValuesFile
}
