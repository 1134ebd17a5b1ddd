package chartlint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubequantity/kubequantity/internal/analysis"
	"github.com/kubequantity/kubequantity/internal/charttrace"
	"github.com/kubequantity/kubequantity/internal/document"
	"github.com/kubequantity/kubequantity/internal/filewalk"
	"github.com/kubequantity/kubequantity/internal/helmchart"
	"github.com/kubequantity/kubequantity/internal/helmrelease"
	"github.com/kubequantity/kubequantity/internal/lint"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
	"github.com/kubequantity/kubequantity/internal/safetext"
	"github.com/kubequantity/kubequantity/internal/sourcemap"
)

// chartAnalyzer analyzes the releases of one chart.
type chartAnalyzer struct {
	*chartRun
	chartOutcome
	renderer *helmchart.Renderer
	chart    *helmchart.Chart
	// metadataPath is the file on which a problem of the whole chart is reported.
	metadataPath string
	// options has the templates to execute and to omit. configMaps are omitted until a container refers to a ConfigMap.
	options    helmchart.Options
	configMaps []int
	defaults   []charttrace.Layer
	// cleanDigests identifies the rendered documents that have no finding, and tracedNotes the notes that were traced.
	cleanDigests map[[2]uint64]bool
	tracedNotes  map[string]bool
}

func (r *chartRun) newChartAnalyzer(renderer *helmchart.Renderer, releases filewalk.ChartReleases) *chartAnalyzer {
	a := &chartAnalyzer{
		chartRun: r, renderer: renderer, metadataPath: releases.Path, cleanDigests: map[[2]uint64]bool{}, tracedNotes: map[string]bool{},
		usages: map[position]usage{}, objectCounts: map[string]int{}, problems: map[string]*lint.Result{},
	}
	if releases.Repository.FindChart(releases.Path) != "" {
		a.metadataPath = filepath.Join(releases.Path, helmchart.MetadataName)
	}
	return a
}

func (r *chartRun) analyzeChart(renderer *helmchart.Renderer, releases filewalk.ChartReleases) (outcome chartOutcome) {
	a := r.newChartAnalyzer(renderer, releases)
	defer func() {
		if recovered := recover(); recovered != nil {
			a.addUnreadable(manifest.NewPanicError(recovered))
		}
		outcome = a.chartOutcome
	}()
	err := a.loadChart(releases)
	if err != nil {
		a.addProblem(a.metadataPath, report.SkipChartNotRendered, manifest.TrimErrorPath(err).Error())
	}
	for _, release := range releases.Releases {
		if err != nil || a.chart.IsLibrary {
			break
		}
		if err = a.analyzeRelease(release); errors.Is(err, helmchart.ErrLimit) {
			a.addUnreadable(&manifest.ParseError{Message: err.Error() + ", so its values are checked only by their names"})
		} else if err != nil {
			a.addProblem(a.metadataPath, report.SkipChartNotRendered, err.Error())
			err = nil
		}
	}
	return outcome
}

func (a *chartAnalyzer) getProblems(path string) *lint.Result {
	a.problems[path] = cmp.Or(a.problems[path], new(lint.Result))
	return a.problems[path]
}

// addProblem records that a file of the chart, or the whole chart, was not rendered.
func (a *chartAnalyzer) addProblem(path string, reason report.SkipReason, cause string) {
	const maxCauseLength = 200
	skip, problems := report.NewSkip(a.inputs.GetName(path), 0, reason, true), a.getProblems(path)
	if skip.Message += ": " + safetext.Clip(cause, maxCauseLength); !slices.Contains(problems.Skips, skip) {
		problems.Skips = append(problems.Skips, skip)
	}
}

func (a *chartAnalyzer) addUnreadable(err *manifest.ParseError) {
	addProblems(a.getProblems(a.metadataPath), a.NewUnreadableResult(a.inputs.GetName(a.metadataPath), err))
}

// loadChart reads the chart and its defaults, and selects the templates to execute.
func (a *chartAnalyzer) loadChart(releases filewalk.ChartReleases) (err error) {
	if a.chart, err = releases.Repository.Load(releases.Path); err != nil {
		return err
	}
	if names := a.chart.AbsentDependencies; names != nil {
		a.addProblem(a.metadataPath, report.SkipAbsentDependency, strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "))
	}
	for _, name := range a.chart.ExternalLinks {
		a.addProblem(a.metadataPath, report.SkipExternalLink, name)
	}
	for index := range a.chart.Files {
		file := &a.chart.Files[index]
		mayOmit := file.Role == helmchart.Template && len(a.Engine.Config.Fields) == 0
		isOmitted := mayOmit && a.chart.IsAmountFree(file)
		if mayOmit && !isOmitted && file.IsConfigMap() {
			isOmitted, a.configMaps = true, append(a.configMaps, index)
		}
		switch {
		case file.Role == helmchart.Values:
			layers, err := a.readLayers(file.Path, file.Data, !file.IsArchived)
			if err != nil {
				return err
			}
			for _, layer := range layers {
				a.defaults = append(a.defaults, charttrace.Layer{Layer: layer, DefaultsFile: index})
			}
		case isOmitted:
			a.options.Omitted = append(a.options.Omitted, index)
		case file.Role == helmchart.Template:
			a.options.Templates = append(a.options.Templates, index)
		}
		if file.Role >= helmchart.Template && !file.IsArchived {
			a.checkTemplate(file, isOmitted)
		}
	}
	return nil
}

// checkTemplate gives a template that is an input the findings on its literal amounts, which apply to the branches
// that no release renders.
func (a *chartAnalyzer) checkTemplate(template *helmchart.File, isOmitted bool) {
	file := a.inputs.GetFile(template.Path)
	if file == nil {
		return
	}
	a.getFile(file, func() lint.Result {
		var result lint.Result
		if !isOmitted && helmchart.FindKind(template.Data) != "Secret" {
			result = a.CheckLiterals(file.Name, template.Data)
		}
		switch {
		case isOmitted:
			result.Skips = []report.Skip{report.NewSkip(file.Name, 1, report.SkipAmountFreeTemplate, false)}
		case template.Role == helmchart.Template:
			result.Skips = []report.Skip{report.NewSkip(file.Name, 1, report.SkipUnusedTemplate, lint.MayContainAmount(template.Data))}
		}
		return result
	})
}

// readLayers returns a layer for each document of a file of values. With isOnDisk it also checks the file by name.
func (a *chartAnalyzer) readLayers(path string, data []byte, isOnDisk bool) (layers []helmrelease.Layer, err error) {
	source, file := &manifest.Source{IsFile: true, Content: manifest.Content{Type: manifest.HelmValues}}, (*filewalk.File)(nil)
	if isOnDisk {
		file = a.inputs.GetFile(path)
	}
	sharesParse := file != nil && file.Content.Type == manifest.HelmValues && a.isSelected == nil
	if sharesParse {
		source = &file.Source
	}
	documents := slices.Collect(manifest.Split(source, bytes.NewReader(data)))
	for _, d := range documents {
		d.Parse()
		roots := slices.DeleteFunc(d.ReadTrees(), func(root *document.Node) bool { return !root.IsSet() })
		if d.Err != nil || d.HasStatements() || slices.ContainsFunc(roots, func(root *document.Node) bool { return !root.Is(document.Object) }) {
			err = fmt.Errorf("%s is not a map in YAML", a.inputs.GetName(path))
		}
		for _, root := range roots {
			layers = append(layers, helmrelease.Layer{Path: path, Document: d, Root: root})
		}
	}
	if sharesParse {
		a.getFile(file, func() lint.Result { return a.CheckDocuments(source, slices.Values(documents)) })
	} else if file != nil {
		a.checkByName(file)
	}
	return layers, err
}

// newInput returns the layers and options of release. It sets release.IsIncomplete if a layer cannot be read.
func (a *chartAnalyzer) newInput(release *helmrelease.Release) *charttrace.Input {
	input := &charttrace.Input{Renderer: a.renderer, Chart: a.chart, Options: a.options, Layers: slices.Clone(a.defaults)}
	input.Options.Name, input.Options.Namespace = cmp.Or(release.Name, "release-name"), cmp.Or(release.Namespace, "default")
	input.Options.KubernetesVersion = a.Engine.Config.KubernetesVersion
	if release.OmitsDefaults {
		input.Layers = slices.DeleteFunc(input.Layers, func(layer charttrace.Layer) bool { return a.chart.Files[layer.DefaultsFile].Name == "values.yaml" })
	}
	for _, declared := range release.Layers {
		layers := []helmrelease.Layer{declared}
		if declared.Root == nil {
			data, err := a.inputs.ReadFile(declared.Path)
			if err == nil {
				layers, err = a.readLayers(declared.Path, data, true)
			}
			if err != nil {
				// The check by name reports the file.
				layers, release.IsIncomplete = nil, true
			}
		} else if file := a.inputs.GetFile(declared.Path); file != nil {
			a.checkByName(file)
		}
		for _, layer := range layers {
			input.Layers = append(input.Layers, charttrace.Layer{Layer: layer, DefaultsFile: -1})
		}
	}
	return input
}

// analyzeRelease renders a release, and for the base release also its disabled components.
func (a *chartAnalyzer) analyzeRelease(release helmrelease.Release) error {
	input := a.newInput(&release)
	if err := a.analyzeInput(input, release); err != nil || !release.IsBase {
		return err
	}
	// Nobody declared these combinations, so their failure is no problem of the chart.
	if input.Options.EnablesAll = true; input.HasDisabledComponent() {
		_ = a.analyzeInput(input, release)
	}
	if forced := a.forceUnusedTemplates(*input); forced != nil {
		_ = a.analyzeInput(forced, release)
	}
	return nil
}

// forceUnusedTemplates returns input with only the templates that have rendered nothing, and without the conditions
// around them. It returns nil if no such template may contain an amount.
func (a *chartAnalyzer) forceUnusedTemplates(input charttrace.Input) *charttrace.Input {
	templates := input.Options.Templates
	input.Options.Templates = nil
	for _, index := range templates {
		file, editCount := &a.chart.Files[index], len(input.Edits)
		if a.objectCounts[file.Path] == 0 && !file.IsArchived && a.problems[file.Path] == nil {
			for _, condition := range file.ListConditions() {
				input.Edits = append(input.Edits, charttrace.Edit{Layer: -1, File: index, Range: condition, Text: "true"})
			}
		}
		if len(input.Edits) > editCount || file.HasSideEffects() {
			input.Options.Templates = append(input.Options.Templates, index)
		} else if file.IsStandalone() {
			input.Options.Omitted = append(slices.Clip(input.Options.Omitted), index)
		}
	}
	if input.Edits == nil {
		return nil
	}
	return &input
}

// releaseAnalyzer analyzes one render.
type releaseAnalyzer struct {
	*chartAnalyzer
	*charttrace.Tracer
	release          helmrelease.Release
	rendering        helmchart.Rendering
	renderedFindings []renderedFinding
}

func (a *chartAnalyzer) analyzeInput(input *charttrace.Input, release helmrelease.Release) (err error) {
	r := &releaseAnalyzer{chartAnalyzer: a, Tracer: charttrace.NewTracer(input), release: release}
	suspects := r.listSuspects()
	if r.rendering, err = input.Render(); input.Edits == nil && a.needsConfigMaps(r.rendering) {
		a.options.Omitted = slices.DeleteFunc(slices.Clone(a.options.Omitted), func(index int) bool { return slices.Contains(a.configMaps, index) })
		input.Options.Omitted, input.Options.Templates = a.options.Omitted, slices.Concat(input.Options.Templates, a.configMaps)
		a.options.Templates, a.configMaps = slices.Concat(a.options.Templates, a.configMaps), nil
		r.rendering, err = input.Render()
	}
	if err != nil {
		r.markSuspects(suspects, isEffective)
		return err
	}
	for _, failure := range r.rendering.Failures {
		r.addFailure(failure.File, failure.Cause)
	}
	stream := r.analyzeOutputs(r.rendering.Outputs, len(suspects) > 0)
	for _, index := range stream.invalidFiles {
		r.addFailure(index, "its output is not valid YAML")
	}
	for path, count := range stream.objectCounts {
		a.objectCounts[path] = max(a.objectCounts[path], count)
	}
	r.renderedFindings = stream.findings
	r.traceFindings(stream.findings)
	r.classifySuspects(suspects, stream.amounts)
	return nil
}

// needsConfigMaps reports whether a container refers to an omitted ConfigMap, or a template may have failed for lack of one.
func (a *chartAnalyzer) needsConfigMaps(rendering helmchart.Rendering) bool {
	return a.configMaps != nil && (rendering.Failures != nil && a.chart.AbsentDependencies == nil ||
		slices.ContainsFunc(rendering.Outputs, func(output helmchart.Output) bool { return refersToConfigMap(output.Text) }))
}

func refersToConfigMap(text string) bool {
	return strings.Contains(text, "configMapRef") || strings.Contains(text, "configMapKeyRef")
}

func (r *releaseAnalyzer) addFailure(index int, cause string) {
	if !r.Options.EnablesAll {
		r.addProblem(r.chart.Files[index].Path, report.SkipChartNotRendered, cause)
	}
}

// suspect is a token of a scalar that has a finding by name, which rendering has not confirmed or refuted yet.
type suspect struct {
	charttrace.Source
	position position
}

// listSuspectFields returns the fields of the findings by name in a file, by offset.
func (r *releaseAnalyzer) listSuspectFields(path string) map[int]lint.Field {
	file := r.inputs.GetFile(path)
	r.mutex.Lock()
	analyzed := r.files[file]
	r.mutex.Unlock()
	var fields map[int]lint.Field
	for index := 0; analyzed != nil && index < len(analyzed.result.Findings); index++ {
		isNote := analyzed.result.Findings[index].Severity == analysis.Note
		for _, f := range analyzed.result.Fixes[index].Fields {
			// A note in a chart is not worth a probe in each of its releases.
			if flags := r.usages[position{path, f.Offset}]; flags&reachesAmount == 0 && (!isNote || flags == 0 || r.release.IsBase) {
				if fields == nil {
					fields = map[int]lint.Field{}
				}
				fields[f.Offset] = f
			}
		}
	}
	return fields
}

func (r *releaseAnalyzer) listSuspects() (suspects []suspect) {
	for index, layer := range r.Layers {
		if layer.Path == "" || layer.DefaultsFile >= 0 && r.chart.Files[layer.DefaultsFile].IsArchived {
			continue
		}
		fields := r.listSuspectFields(layer.Path)
		if fields == nil {
			continue
		}
		layer.Root.Walk(func(node *document.Node) {
			if node.Kind != document.String && node.Kind != document.Number {
				return
			}
			offset := r.findOffset(layer.Document, node)
			if f, isSuspect := fields[offset]; isSuspect {
				if token, found := findAmountToken(node.Text, f.GetRange(node.Text)); found {
					suspects = append(suspects, suspect{charttrace.Source{Layer: index, Node: node, Range: token}, position{layer.Path, offset}})
				}
			}
		})
	}
	for index := 0; r.release.IsBase && index < len(r.chart.Files); index++ {
		if file := &r.chart.Files[index]; file.Role >= helmchart.Template && !file.IsArchived {
			for offset := range r.listSuspectFields(file.Path) {
				if token, found := findAmountToken(string(file.Data), sourcemap.Range{Start: min(offset, len(file.Data)), End: len(file.Data)}); found {
					suspects = append(suspects, suspect{charttrace.Source{Layer: -1, File: index, Range: token}, position{file.Path, offset}})
				}
			}
		}
	}
	return suspects
}

// findAmountToken returns the first number on the first line of a range of text, or else the first word.
func findAmountToken(text string, within sourcemap.Range) (sourcemap.Range, bool) {
	if length := strings.IndexByte(text[within.Start:within.End], '\n'); length > 0 {
		within.End = within.Start + length
	}
	if token, found := charttrace.FindNumber(text, within); found {
		return token, true
	}
	return charttrace.FindWord(text, within)
}

// findOffset returns the offset in its file of a node of a layer's document.
func (r *chartRun) findOffset(d *manifest.Document, node *document.Node) int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return d.Text.GetRoot().Offset + d.Text.FindRootOffset(node)
}

func (r *releaseAnalyzer) markSuspects(suspects []suspect, flags usage) {
	for _, s := range suspects {
		r.usages[s.position] |= flags
	}
}

// classifySuspects records which suspects reach one of amounts, and which of the others are overridden.
func (r *releaseAnalyzer) classifySuspects(suspects []suspect, amounts []*charttrace.Target) {
	listPending := func() (sources []charttrace.Source) {
		suspects = slices.DeleteFunc(suspects, func(s suspect) bool { return r.usages[s.position]&reachesAmount != 0 })
		for _, s := range suspects {
			sources = append(sources, s.Source)
		}
		return sources
	}
	influences := r.FindInfluences(amounts, listPending())
	for _, s := range suspects {
		if slices.Contains(influences, s.Source) {
			r.usages[s.position] |= reachesAmount
		}
	}
	overridden := r.FindOverridden(slices.DeleteFunc(listPending(), func(source charttrace.Source) bool { return source.Node == nil }))
	for _, s := range suspects {
		if slices.Contains(overridden, s.Source) {
			r.usages[s.position] |= isOverridden
		} else {
			r.usages[s.position] |= isEffective
		}
	}
}
