// Package chartlint implements check and fix for Helm charts: it renders their releases, reports each finding at the
// text that produced it, and merges those findings with the ones that names alone yield.
package chartlint

import (
	"cmp"
	"iter"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/kubequantity/kubequantity/internal/filewalk"
	"github.com/kubequantity/kubequantity/internal/helmchart"
	"github.com/kubequantity/kubequantity/internal/lint"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
	"github.com/kubequantity/kubequantity/internal/sourcemap"
)

// maxRenderers bounds the memory of the child processes.
const maxRenderers = 4

// Check yields the results of all inputs in order, followed by those of the other files of their charts.
func Check(l *lint.Linter, inputs *filewalk.Inputs) iter.Seq[lint.Result] {
	charts := analyzeCharts(l, inputs, nil)
	results, files := map[*manifest.Source]lint.Result{}, appendOtherFiles(inputs.Files, charts)
	for file, analyzed := range charts {
		results[&file.Source] = analyzed.result
	}
	return l.CheckExcept(func(yield func(*manifest.Document) bool) {
		for _, file := range files {
			documents := file.ReadDocuments()
			if charts[file] != nil {
				documents = slices.Values([]*manifest.Document{{Source: &file.Source, Text: new(sourcemap.Text), IsParsed: true}})
			}
			for d := range documents {
				if !yield(d) {
					return
				}
			}
		}
	}, results)
}

// appendOtherFiles returns files, followed by the keys of charts that are not among them.
func appendOtherFiles[T chartFile | lint.FixResult](files []*filewalk.File, charts map[*filewalk.File]*T) []*filewalk.File {
	if len(charts) == 0 {
		return files
	}
	others := maps.Clone(charts)
	for _, file := range files {
		delete(others, file)
	}
	return slices.Concat(files, slices.SortedFunc(maps.Keys(others), func(a, b *filewalk.File) int { return cmp.Compare(a.Name, b.Name) }))
}

// Fix fixes the inputs that take part in a release of a local chart, and writes nothing. It returns all inputs,
// followed by the other files of their charts. Linter.Fix applies to those that have no result.
func Fix(l *lint.Linter, inputs *filewalk.Inputs, isSelected func(report.Finding) bool) ([]*filewalk.File, map[*filewalk.File]*lint.FixResult) {
	results := map[*filewalk.File]*lint.FixResult{}
	for round, isEdited := 0, true; isEdited; round++ {
		isEdited = false
		for _, fixed := range results {
			fixed.Remaining = lint.Result{}
		}
		for file, analyzed := range analyzeCharts(l, inputs, isSelected) {
			fixed := cmp.Or(results[file], &lint.FixResult{Input: analyzed.input, Output: analyzed.input})
			if results[file], fixed.Remaining = fixed, analyzed.result; round < lint.MaxFixRounds && fixed.Apply(isSelected) {
				file.SetContent(fixed.Output)
				isEdited = true
			}
		}
	}
	for _, fixed := range results {
		fixed.Remaining.ExplainUnfixed()
	}
	return appendOtherFiles(inputs.Files, results), results
}

// chartRun is the state that the analyses of all charts share.
type chartRun struct {
	*lint.Linter
	inputs *filewalk.Inputs
	// isSelected is nil, unless fixes are applied. Rendering then verifies the edits of the findings that it accepts.
	isSelected func(report.Finding) bool

	// mutex guards files, and the caches of a declaration's document, which several charts may share.
	mutex sync.Mutex
	files map[*filewalk.File]*chartFile
}

// chartFile is an input that takes part in a release.
type chartFile struct {
	once sync.Once
	// input is retained only for fixes. result has the findings by name, until merge adds those of rendering.
	input  []byte
	result lint.Result
}

func analyzeCharts(l *lint.Linter, inputs *filewalk.Inputs, isSelected func(report.Finding) bool) map[*filewalk.File]*chartFile {
	charts, remoteValues := inputs.ListCharts()
	if len(charts) == 0 {
		return nil
	}
	run := &chartRun{Linter: l, inputs: inputs, isSelected: isSelected, files: map[*filewalk.File]*chartFile{}}
	outcomes, indexes := make([]chartOutcome, len(charts)), make(chan int, len(charts))
	// The charts with the most releases start first, so that the renderers finish at about the same time.
	order := make([]int, len(charts))
	for index := range charts {
		order[index] = index
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(charts[b].Releases) - len(charts[a].Releases) })
	for _, index := range order {
		indexes <- index
	}
	close(indexes)
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxRenderers, len(charts)) {
		group.Go(func() {
			var renderer helmchart.Renderer
			defer renderer.Close()
			// The process starts while the first chart loads. Render reports a failure to start.
			_ = renderer.Start()
			for index := range indexes {
				outcomes[index] = run.analyzeChart(&renderer, charts[index])
			}
		})
	}
	group.Wait()
	run.merge(outcomes, remoteValues)
	return run.files
}

// getFile returns the state of file. The first call for a file sets its result to that of check.
func (r *chartRun) getFile(file *filewalk.File, check func() lint.Result) *chartFile {
	r.mutex.Lock()
	analyzed := cmp.Or(r.files[file], new(chartFile))
	r.files[file] = analyzed
	r.mutex.Unlock()
	analyzed.once.Do(func() {
		var err error
		if r.isSelected != nil && file.Path != "" {
			analyzed.input, err = file.ReadAll()
		}
		if err != nil {
			analyzed.result = newReadFailure(file, err)
		} else if check != nil {
			analyzed.result = check()
			analyzed.result.Objects = nil
		}
	})
	return analyzed
}

// checkByName returns the state of file, whose result is that of a run without rendering.
func (r *chartRun) checkByName(file *filewalk.File) *chartFile {
	return r.getFile(file, func() lint.Result {
		if file.Path == "" || helmchart.IsArchive(file.Path) {
			return lint.Result{}
		}
		input, err := file.ReadAll()
		if err != nil {
			return newReadFailure(file, err)
		}
		return r.CheckForFix(file, input, r.isSelected)
	})
}

func newReadFailure(file *filewalk.File, err error) (result lint.Result) {
	result.AddFinding(report.NewUnreadableFinding(file.Name, manifest.TrimErrorPath(err).Error()), lint.PlannedFix{})
	return result
}

// position is an offset in the decoded text of the file at a real path.
type position struct {
	path   string
	offset int
}

// usage is a set of flags that say what the releases do with a scalar that has a finding by name.
type usage uint8

const (
	reachesAmount usage = 1 << iota // a rendered amount depends on it
	isEffective                     // it is in the merged values of a release
	isOverridden                    // a later layer of a release replaces it
)

// chartOutcome is the result of analyzing one chart. Its keys are real paths.
type chartOutcome struct {
	findings []tracedFinding
	usages   map[position]usage
	// objectCounts has the most objects that each template rendered in one release.
	objectCounts map[string]int
	// problems describe what did not render. They are reported whichever of the chart's files is an input.
	problems map[string]*lint.Result
}

// merge adds the outcomes to the results of the files.
func (r *chartRun) merge(outcomes []chartOutcome, remoteValues map[string]bool) {
	traced, indexes, usages := map[string][]tracedFinding{}, map[findingIdentity]int{}, map[position]usage{}
	for _, outcome := range outcomes {
		for _, finding := range outcome.findings {
			if index, isRepeated := indexes[finding.getIdentity()]; isRepeated {
				traced[finding.path][index].merge(finding)
			} else {
				indexes[finding.getIdentity()], traced[finding.path] = len(traced[finding.path]), append(traced[finding.path], finding)
			}
		}
		for scalar, flags := range outcome.usages {
			if usages[scalar] |= flags; remoteValues[scalar.path] {
				usages[scalar] |= isEffective
			}
		}
		for path, count := range outcome.objectCounts {
			if file := r.inputs.GetFile(path); file != nil {
				analyzed := r.checkByName(file)
				analyzed.result.Checked, analyzed.result.Skips = max(analyzed.result.Checked, count), nil
			}
		}
	}
	for path := range traced {
		if file := r.getInput(path); file != nil {
			r.checkByName(file)
		}
	}
	isRendered := slices.ContainsFunc(outcomes, func(outcome chartOutcome) bool { return len(outcome.objectCounts) > 0 })
	for file, analyzed := range r.files {
		analyzed.result.IsRendered = isRendered
		mergeTraced(&analyzed.result, file.GetRealPath(), traced[file.GetRealPath()], usages)
	}
	outsiders := map[string]*filewalk.File{}
	for _, outcome := range outcomes {
		for path, problems := range outcome.problems {
			file := cmp.Or(r.inputs.GetFile(path), outsiders[path])
			if file == nil {
				file = &filewalk.File{Name: r.inputs.GetName(path)}
				outsiders[path] = file
				r.getFile(file, nil)
			}
			addProblems(&r.checkByName(file).result, *problems)
		}
	}
}

// getInput returns the input at a real path, which is "" for the flags, or nil.
func (r *chartRun) getInput(path string) *filewalk.File {
	if path == "" {
		r.getFile(filewalk.Flags, nil)
		return filewalk.Flags
	}
	return r.inputs.GetFile(path)
}

func addProblems(r *lint.Result, problems lint.Result) {
	r.Skips = slices.DeleteFunc(r.Skips, func(skip report.Skip) bool {
		return skip.Reason == report.SkipNoKind || skip.Reason == report.SkipUnusedTemplate || slices.Contains(problems.Skips, skip)
	})
	r.Skips = append(r.Skips, problems.Skips...)
	for _, finding := range problems.Findings {
		r.AddFinding(finding, lint.PlannedFix{})
	}
}

// syntaxRules concern the YAML of the values, which is lost before a template sees them.
var syntaxRules = []string{"octal", "duplicate-key"}

// mergeTraced replaces the findings by name that rendering confirms or refutes, and sorts the findings by position.
func mergeTraced(r *lint.Result, path string, traced []tracedFinding, usages map[position]usage) {
	var merged []tracedFinding
	byOffset := map[int][]*tracedFinding{}
	for index := range traced {
		offset := traced[index].fix.Fields[0].Offset
		byOffset[offset] = append(byOffset[offset], &traced[index])
	}
	for index, finding := range r.Findings {
		fix, isReplaced := r.Fixes[index], false
		if len(fix.Fields) > 0 && !slices.Contains(syntaxRules, finding.Rule) {
			isReplaced = isRefuted(path, fix.Fields, usages)
			for _, other := range byOffset[fix.Fields[0].Offset] {
				if other.fix.Fields[0].Overlaps(fix.Fields[0]) {
					other.adopt(finding, fix)
					isReplaced = isReplaced || other.Severity >= finding.Severity
				}
			}
		}
		if !isReplaced {
			merged = append(merged, tracedFinding{Finding: finding, fix: fix})
		}
	}
	for _, finding := range traced {
		if finding.useCount != len(finding.nodes) {
			// Another use of the anchor may need other text.
			finding.Edit, finding.fix.Edit = nil, nil
		}
		merged = append(merged, finding)
	}
	slices.SortStableFunc(merged, func(a, b tracedFinding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	r.Findings, r.Fixes = nil, nil
	for _, finding := range merged {
		r.AddFinding(finding.Finding, finding.fix)
	}
}

// isRefuted reports whether a finding by name depends on a field that is always overridden, or only on fields whose
// rendered amounts were analyzed.
func isRefuted(path string, fields []lint.Field, usages map[position]usage) bool {
	isAnalyzed := len(fields) > 0
	for _, f := range fields {
		flags := usages[position{path, f.Offset}]
		if flags == isOverridden {
			return true
		}
		isAnalyzed = isAnalyzed && flags&reachesAmount != 0
	}
	return isAnalyzed
}
