package filewalk

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kubequantity/kubequantity/internal/helmrelease"
)

const valueFilesKeyword, applicationKeyword, patchTestKeyword = "valueFiles", "Application", "test"

// indexedFile is a file of the repository, with the keywords that it may contain.
type indexedFile struct {
	path     string
	keywords []string
}

func (f indexedFile) mayContain(keyword string) bool { return slices.Contains(f.keywords, keyword) }

// indexRepositories searches the files around inputs that are not excluded for the keywords of all later searches.
func (l *layout) indexRepositories(inputs []*File) []indexedFile {
	// The files of a walked directory that are not excluded are inputs.
	isWalked := func(directory string) bool { return slices.Contains(l.walked, directory) }
	paths := slices.DeleteFunc(l.listRepositoryFiles(inputs, isWalked), l.Exclude.match)
	return indexFiles(paths, append([]string{valueFilesKeyword, applicationKeyword, patchTestKeyword}, helmrelease.Keywords...)...)
}

// indexFiles returns the files that may contain one of keywords, in the order of paths.
func indexFiles(paths []string, keywords ...string) []indexedFile {
	files := make([]indexedFile, len(paths))
	var group sync.WaitGroup
	var nextIndex atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() {
			buffer := make([]byte, searchBufferSize)
			for index := nextIndex.Add(1) - 1; index < int64(len(paths)); index = nextIndex.Add(1) - 1 {
				files[index] = indexedFile{paths[index], findKeywords(paths[index], keywords, buffer)}
			}
		})
	}
	group.Wait()
	return slices.Clone(slices.DeleteFunc(files, func(file indexedFile) bool { return file.keywords == nil }))
}

// Consecutive reads overlap by maxKeywordLength.
const searchBufferSize, maxKeywordLength = 64 << 10, 64

// findKeywords returns the keywords in the file at path. For a file in UTF-16 it returns all of them.
func findKeywords(path string, keywords []string, buffer []byte) (found []string) {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	for overlap := 0; err == nil; overlap = copy(buffer, buffer[len(buffer)-maxKeywordLength:]) {
		var length int
		if length, err = io.ReadFull(file, buffer[overlap:]); overlap == 0 && length > 0 && buffer[0] >= 0xFE {
			return keywords
		}
		for _, keyword := range keywords {
			if !slices.Contains(found, keyword) && bytes.Contains(buffer[:overlap+length], []byte(keyword)) {
				found = append(found, keyword)
			}
		}
	}
	return found
}
