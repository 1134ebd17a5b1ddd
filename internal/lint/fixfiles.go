package lint

import (
	"errors"
	"iter"

	"github.com/kubequantity/kubequantity/internal/filewalk"
	"github.com/kubequantity/kubequantity/internal/report"
)

// FileFix is the outcome of fixing File, or the error of reading it.
type FileFix struct {
	FixResult
	File *filewalk.File
	Err  error
	// needsAnalysis is set if Input was read, and the rest of FixResult is not known yet.
	needsAnalysis bool
}

// FixOptions select what FixFiles fixes.
type FixOptions struct {
	IsSelected func(report.Finding) bool
	// InPlace makes a pipe or a device an error.
	InPlace bool
	// Known has the results of the files that need no analysis.
	Known map[*filewalk.File]*FixResult
}

// The files in progress total at most maxPendingSize. A larger file is alone.
const maxPendingSize, maxPendingFiles = 2 << 20, 64

// FixFiles yields the outcome of each file in order, computed ahead on every core. It writes nothing.
func (l *Linter) FixFiles(files []*filewalk.File, options FixOptions) iter.Seq[*FileFix] {
	fixer := pipeline[*FileFix]{
		maxCount: maxPendingFiles, maxWeight: maxPendingSize,
		getWeight: func(fix *FileFix) int64 { return int64(len(fix.Input)) },
		process: func(fix *FileFix) {
			if fix.needsAnalysis {
				fix.FixResult = l.Fix(fix.File, fix.Input, options.IsSelected)
			}
		},
	}
	return fixer.run(func(yield func(*FileFix) bool) {
		for _, file := range files {
			if !yield(readFileFix(file, options)) {
				return
			}
		}
	})
}

func readFileFix(file *filewalk.File, options FixOptions) *FileFix {
	fix := &FileFix{File: file}
	switch known := options.Known[file]; {
	case known != nil:
		fix.FixResult = *known
	case file.SkipReason != "":
		fix.Remaining = NewSkippedResult(file.Name, file.SkipReason)
	case options.InPlace && file.Path != filewalk.Stdin && !file.IsReplaceable():
		fix.Err = errors.New("a pipe or a device cannot be fixed in place; use --diff, or - for standard input")
	default:
		fix.Input, fix.Err = file.ReadAll()
		fix.needsAnalysis = fix.Err == nil
	}
	return fix
}
