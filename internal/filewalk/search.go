package filewalk

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/charlievieth/fastwalk"

	"github.com/kubequantity/kubequantity/internal/helmrelease"
	"github.com/kubequantity/kubequantity/internal/manifest"
)

// This file searches the repository around the inputs, so that a file's result does not depend on the other paths given.

// The limits on the directories of one search. Outside a Git repository the root may be a home directory.
const maxRepositoryDirectories, maxOtherDirectories = 50_000, 2_000

func isRepositoryRoot(directory string) bool {
	_, err := os.Lstat(filepath.Join(directory, ".git"))
	return err == nil
}

// searchFiles returns the regular files below root whose path is accepted, in unspecified order.
func searchFiles(root string, acceptPath, skipDirectory func(string) bool) (paths []string) {
	if skipDirectory(root) {
		return nil
	}
	var mutex sync.Mutex
	var directoryCount atomic.Int64
	limit := int64(maxOtherDirectories)
	if isRepositoryRoot(root) {
		limit = maxRepositoryDirectories
	}
	// The searched files are not inputs, so a directory that cannot be listed is not an error.
	_ = fastwalk.Walk(nil, root, func(path string, item fs.DirEntry, err error) error {
		switch name := item.Name(); {
		case err != nil || fastwalk.DirEntryDepth(item) == 0:
		case item.IsDir() && (name == ".git" || name == "node_modules" || toolDirectories[name] || skipDirectory(path)):
			return fs.SkipDir
		case item.IsDir():
			if directoryCount.Add(1) > limit {
				return errors.New("directory limit exceeded")
			}
		case acceptPath(path) && (item.Type().IsRegular() || isRegular(path)):
			mutex.Lock()
			defer mutex.Unlock()
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// listRepositoryFiles returns the input files, and the YAML and JSON files in their repositories, including excluded ones.
// It does not search a directory for which skipDirectory is true.
func (l *layout) listRepositoryFiles(inputs []*File, skipDirectory func(string) bool) []string {
	paths := slices.AppendSeq(slices.Clone(l.kustomizations), maps.Keys(l.referenced))
	paths = slices.DeleteFunc(paths, func(path string) bool { return !isRegular(path) })
	for _, file := range inputs {
		if file.IsReplaceable() && file.SkipReason == "" && file.err == nil {
			paths = append(paths, l.makeAbsolute(file.Path))
		}
	}
	roots := l.listSearchRoots()
	for _, directory := range l.walked {
		if !slices.Contains(roots, directory) && (l.searchRoots[directory] == "" || !isRepositoryRoot(l.searchRoots[directory])) {
			roots = append(roots, directory)
		}
	}
	for _, root := range roots {
		paths = append(paths, searchFiles(root, isInputName, skipDirectory)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// readIndexedFile yields the unparsed documents of a file that need not be an input.
func (l *layout) readIndexedFile(indexed indexedFile) iter.Seq[*manifest.Document] {
	file := &File{Name: indexed.path, IsFile: true, HasTemplateExtension: hasTemplateExtension(indexed.path), DefersCRDs: true, Path: indexed.path}
	l.classify(file)
	return file.readDocuments
}

// readPatchTests reads the excluded files too, since a build that uses them fails if a fix changes a tested value.
func (l *layout) readPatchTests(inputs []*File, index []indexedFile) manifest.PatchTests {
	if len(l.Exclude) > 0 {
		paths := l.listRepositoryFiles(inputs, func(string) bool { return false })
		index = slices.Concat(index, indexFiles(slices.DeleteFunc(paths, func(path string) bool { return !l.Exclude.match(path) }), patchTestKeyword))
	}
	tests := manifest.PatchTests{}
	for _, file := range index {
		if !file.mayContain(patchTestKeyword) {
			continue
		}
		name, _ := filepath.Rel(l.workingDirectory, file.path)
		for d := range l.readIndexedFile(file) {
			tests.AddDocument(d, cmp.Or(name, file.path))
		}
	}
	return tests
}

// readArgoCDSourcePaths returns the directories that the Applications in index deploy.
func (l *layout) readArgoCDSourcePaths(index []indexedFile) (sourcePaths []string) {
	for _, file := range index {
		if !file.mayContain(helmrelease.ArgoCDKeyword) || !file.mayContain(applicationKeyword) {
			continue
		}
		for d := range l.readIndexedFile(file) {
			sourcePaths = append(sourcePaths, manifest.ListArgoCDSourcePaths(d)...)
		}
	}
	slices.Sort(sourcePaths)
	return slices.Compact(sourcePaths)
}
