// Package filewalk finds the input files for a list of paths, and infers their content from the repository's layout.
package filewalk

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/kubequantity/kubequantity/internal/helmchart"
	"github.com/kubequantity/kubequantity/internal/helmrelease"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
	"github.com/kubequantity/kubequantity/internal/sourcemap"
)

// Stdin is the path of standard input.
const Stdin = "-"

// File is one input. The zero value is a stream of manifests.
type File struct {
	manifest.Source
	Path string
	// SkipReason is set for a path that is not opened.
	SkipReason report.SkipReason

	// inputs is set where Source.Repository is.
	inputs *Inputs
	// err is the failure to list a directory.
	err   error
	stdin io.Reader
	// content, if it is not nil, is read instead of the file.
	content []byte
	// realPath is absolute and contains no symbolic link. isLink is set if Path is one.
	realPath string
	isLink   bool
}

// Flags represents the values of --set and --set-string.
var Flags = &File{Name: "--set"}

// Finder expands paths to files.
type Finder struct {
	// Values matches additional files of Helm values.
	Exclude, Values Globs
	// IncludesToolDirectories includes tools' cache directories, but never .git.
	IncludesToolDirectories bool
	// DefersCRDs is the value for manifest.Source.DefersCRDs.
	DefersCRDs bool
	Stdin      io.Reader
	// StdinName classifies and reports standard input as a file with that name.
	StdinName string
	// Renders enables Inputs.ListCharts. If Release is set, that is the only release.
	Renders bool
	Release *helmrelease.Release
}

// FindFiles returns each path that is not a directory, and each directory's YAML and JSON files in lexical order.
func (f Finder) FindFiles(paths []string) []*File { return f.FindInputs(paths).Files }

// FindInputs returns FindFiles(paths), followed by the other files of values of f.Release.
func (f Finder) FindInputs(paths []string) *Inputs {
	var files []*File
	// If Getwd fails, paths stay relative.
	workingDirectory, _ := os.Getwd()
	l := &layout{
		Finder: f, workingDirectory: workingDirectory, referenced: map[string]manifest.Content{},
		visited: map[string]bool{}, kustomized: map[string]bool{}, searchRoots: map[string]string{},
	}
	for _, path := range paths {
		files = append(files, l.expandPath(path)...)
	}
	files = l.addReleaseFiles(files)
	l.readKustomizations()
	inputs := newInputs(l, files)
	for _, file := range files {
		if file.stdin, file.DefersCRDs = f.Stdin, f.DefersCRDs; file.IsFile {
			l.classify(file)
			file.inputs, file.Repository = inputs, file
		}
	}
	l.skipDuplicates(files)
	for _, file := range files {
		if file.Path == Stdin && file.IsFile && l.Renders && len(l.charts) > 0 {
			// Rendering reads a file more than once.
			file.content, file.err = file.ReadAll()
		}
		if file.realPath != "" && file.SkipReason == "" && (inputs.byRealPath[file.realPath] == nil || file.Content.Type == manifest.HelmValues) {
			inputs.byRealPath[file.realPath] = file
		}
	}
	inputs.classifyValues()
	return inputs
}

// addReleaseFiles marks the files of l.Release as values, and appends those that are not among files.
func (l *layout) addReleaseFiles(files []*File) []*File {
	for index := 0; l.Release != nil && index < len(l.Release.Layers); index++ {
		if layer := &l.Release.Layers[index]; layer.Root == nil {
			name := layer.Path
			layer.Path = GetRealPath(name)
			l.referenced[layer.Path] = manifest.Content{Type: manifest.HelmValues}
			if !slices.ContainsFunc(files, func(file *File) bool { return file.realPath == layer.Path }) {
				files = append(files, &File{Name: name, IsFile: true, Path: name, realPath: layer.Path})
			}
		}
	}
	return files
}

// ReadDocuments yields the unparsed documents of FindFiles(paths). A skipped or unreadable file is one empty document.
func (f Finder) ReadDocuments(paths []string) iter.Seq[*manifest.Document] {
	return func(yield func(*manifest.Document) bool) {
		for _, file := range f.FindFiles(paths) {
			for d := range file.readDocuments {
				if !yield(d) {
					return
				}
			}
		}
	}
}

func (l *layout) expandPath(path string) []*File {
	file := &File{Name: path, IsFile: true, Path: path}
	switch info, err := os.Stat(path); {
	case path == Stdin && l.StdinName != "":
		file.Name = l.StdinName
	case path == Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular():
		file.IsFile = false
		return []*File{file}
	case err == nil && info.IsDir():
		l.visitAncestors(l.makeAbsolute(path))
		l.addSearchRoot(l.makeAbsolute(path))
		l.walked = append(l.walked, l.makeAbsolute(path))
		l.walkRoots = append(l.walkRoots, walkRoot{path, GetRealPath(path)})
		return l.walk(path)
	case l.Exclude.match(l.makeAbsolute(path)):
		return nil
	}
	absolutePath := l.makeAbsolute(file.Name)
	link, err := os.Lstat(file.Name)
	file.realPath, file.isLink = resolveLinks(absolutePath), err == nil && link.Mode()&fs.ModeSymlink != 0
	if l.Renders && helmchart.IsArchive(path) && isRegular(path) {
		l.charts = append(l.charts, file.realPath)
	}
	l.visitAncestors(absolutePath)
	l.addSearchRoot(filepath.Dir(absolutePath))
	return []*File{file}
}

// skipDuplicates keeps one path to each file, preferring one that is not a link, and marks the others as skipped.
func (l *layout) skipDuplicates(files []*File) {
	// A link's name may classify its target as Helm values, which makes it a different input.
	type identity struct {
		realPath string
		isValues bool
	}
	isSeen := make(map[identity]bool, len(files))
	for _, isLink := range []bool{false, true} {
		for _, file := range files {
			if file.isLink != isLink || file.realPath == "" || file.Path == Stdin {
				continue
			}
			key := identity{file.realPath, file.Content.Type == manifest.HelmValues}
			isWalked := file.SkipReason == report.SkipLinkedDirectory && slices.ContainsFunc(l.walked, func(directory string) bool {
				return containsPath(resolveLinks(directory), file.realPath)
			})
			if isWalked || isSeen[key] && file.SkipReason == "" {
				file.SkipReason = report.SkipDuplicate
			}
			isSeen[key] = true
		}
	}
}

func containsPath(directory, path string) bool {
	relative, err := filepath.Rel(directory, path)
	return err == nil && filepath.IsLocal(relative)
}

// IsReplaceable reports whether the input is a file on disk, and not standard input, a pipe or a device.
func (f *File) IsReplaceable() bool { return f.IsFile && f.Path != Stdin }

func (f *File) open() (io.ReadCloser, error) {
	switch {
	case f.err != nil:
		return nil, f.err
	case f.content != nil:
		return io.NopCloser(bytes.NewReader(f.content)), nil
	case f.Path == Stdin:
		return io.NopCloser(f.stdin), nil
	}
	return os.Open(f.Path)
}

// GetRealPath returns the absolute path of the file, without symbolic links. It is "" for a stream.
func (f *File) GetRealPath() string { return f.realPath }

// SetContent makes every later read of the file return content, which must not be nil.
func (f *File) SetContent(content []byte) { f.content = content }

// ReadDocuments yields the unparsed documents of the file. A skipped or unreadable file is one empty document.
func (f *File) ReadDocuments() iter.Seq[*manifest.Document] { return f.readDocuments }

func (f *File) readDocuments(yield func(*manifest.Document) bool) {
	if f.SkipReason != "" {
		yield(&manifest.Document{Source: &f.Source, Text: new(sourcemap.Text), SkipReason: f.SkipReason})
		return
	}
	reader, err := f.open()
	if err != nil {
		failure := &manifest.ParseError{Type: manifest.ReadFailure, Message: manifest.TrimErrorPath(err).Error()}
		yield(&manifest.Document{Source: &f.Source, Text: new(sourcemap.Text), Err: failure})
		return
	}
	defer reader.Close()
	manifest.Split(&f.Source, reader)(yield)
}

// ReadAll returns the content of the file, or an error if it exceeds 256 MiB.
func (f *File) ReadAll() ([]byte, error) {
	const maxSize = 256 << 20
	reader, err := f.open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	var data bytes.Buffer
	if file, isOnDisk := reader.(*os.File); isOnDisk {
		if info, err := file.Stat(); err == nil {
			data.Grow(int(min(info.Size(), maxSize)) + bytes.MinRead)
		}
	}
	if _, err = data.ReadFrom(io.LimitReader(reader, maxSize+1)); data.Len() > maxSize {
		return nil, fmt.Errorf("this input is past the limit of %d MiB", maxSize>>20)
	}
	return data.Bytes(), err
}
