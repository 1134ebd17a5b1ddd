package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kubequantity/kubequantity/internal/analysis"
	"github.com/kubequantity/kubequantity/internal/document"
	"github.com/kubequantity/kubequantity/internal/kindregistry"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
	"github.com/kubequantity/kubequantity/internal/sourcemap"
	"github.com/kubequantity/kubequantity/internal/textedit"
)

const (
	// maxEmbeddedSize exceeds the size of any object that the API server stores.
	maxEmbeddedSize = 3 << 20
	// maxFindings limits the findings of one document, which are buffered for sorting.
	maxFindings = 100_000
)

// documentAnalyzer collects the findings on the objects of one document, and on their embedded values and patches.
type documentAnalyzer struct {
	*checker
	findings []locatedFinding
	ignores  *ignoreComments
	// visited contains the embedded fields that were analyzed, since aliases may repeat one.
	visited map[*yaml.Node]bool
}

// embedding locates an object: path leads from owner, a top-level object, to the field that contains it.
type embedding struct {
	owner *manifest.Object
	path  string
	depth int
	// isConvention is set if the object is one value of a chart, whose whole path is path.
	isConvention bool
}

func (e embedding) joinPath(path string) string {
	if e.isConvention {
		return e.path
	}
	if e.path == "" || strings.HasPrefix(path, "[") {
		return e.path + path
	}
	return e.path + "." + path
}

// locatedFinding is a finding with its offsets in the root text.
type locatedFinding struct {
	*analysis.Finding
	embedding
	PlannedFix
	location       sourcemap.Range
	nodeOffset     int
	relatedOffsets []int
	// useCount is the number of fields that share the text.
	useCount int
}

// analyzeDocument adds the findings of d in text order.
func (c *checker) analyzeDocument(d *manifest.Document) {
	c.hasTemplate = c.hasTemplate || d.HasStatements()
	objects, skipped := c.extractor.Extract(d)
	for _, reason := range skipped {
		c.addSkip(d, reason)
	}
	c.result.Objects = objects
	a := documentAnalyzer{checker: c, visited: map[*yaml.Node]bool{}}
	if c.linter.Engine.Config.AllowIgnore && len(objects) > 0 {
		a.ignores = findIgnoreComments(d.Text.Bytes)
	}
	for index := range objects {
		object := &objects[index]
		if kindregistry.IsUnknownVersion(object.GVK) {
			c.addSkip(d, report.SkipUnknownVersion)
		} else {
			c.result.Checked++
		}
		c.hasManifest = c.hasManifest || object.GVK.Kind != ""
		a.analyzeObject(d, *object, embedding{owner: object})
	}
	c.addRemoteSkips(d, objects)
	for index := 0; a.ignores != nil && index < len(a.ignores.lists); index++ {
		list := a.ignores.lists[index]
		comment := manifest.Object{Object: analysis.NewIgnoreListObject(string(d.Text.Bytes[list.Start:list.End]), list.Start)}
		a.analyzeObject(d, comment, embedding{owner: &comment})
	}
	slices.SortStableFunc(a.findings, func(a, b locatedFinding) int {
		return cmp.Or(cmp.Compare(a.location.Start, b.location.Start), cmp.Compare(a.location.End, b.location.End))
	})
	c.addSortedFindings(d, a.findings)
	c.collectConfigMaps(d, objects, a.ignores)
	if len(a.findings) >= maxFindings {
		c.addUnreadable(d, &manifest.ParseError{Message: fmt.Sprintf("this document is past the limit of %d findings, so the rest of it was not checked", maxFindings)})
	}
}

// addRemoteSkips records each release in d whose chart is not in the repository.
func (c *checker) addRemoteSkips(d *manifest.Document, objects []manifest.Object) {
	if d.Source.Repository == nil || !slices.ContainsFunc(objects, manifest.Object.MayDeclareRelease) {
		return
	}
	for _, hasValuesFile := range d.Source.Repository.ListRemoteReleases(d) {
		skip := report.NewSkip(c.source.Name, d.Text.FindPosition(0).Line, report.SkipRemoteChart, hasValuesFile || c.getAmountHint(d))
		c.result.Skips = report.AppendSkip(c.result.Skips, skip)
	}
}

func (a *documentAnalyzer) analyzeObject(d *manifest.Document, object manifest.Object, parent embedding) {
	if len(a.findings) >= maxFindings {
		return
	}
	setIgnoreComments(&object, d, a.ignores)
	if repository := d.Source.Repository; repository != nil {
		object.IsArgoCDSource = repository.IsArgoCDSource
	}
	findings := a.linter.Engine.Analyze(object.Object)
	for index := range findings {
		if finding := &findings[index]; parent.isConvention {
			finding.MarkHeuristic()
		}
		if !manifest.DependsOnPlaceholder(d, &findings[index], parent.depth > 0) {
			a.findings = append(a.findings, a.locateFinding(d, &findings[index], parent))
		}
	}
	if d.HasStatements() && overwritesQuantity(object.Root) {
		a.addSkip(d, report.SkipTemplateBranch)
	}
	for _, field := range object.ListEmbedded() {
		a.analyzeEmbedded(d, field, parent)
	}
}

func overwritesQuantity(root *document.Node) (found bool) {
	root.Walk(func(node *document.Node) { found = found || node.Overwrites == document.OverwrittenQuantity })
	return found
}

func (a *documentAnalyzer) analyzeEmbedded(d *manifest.Document, field manifest.Embedded, parent embedding) {
	node, isParameter := field.Node, field.Content.Type == manifest.HelmParameter
	isConvention := field.Content.Type == manifest.HelmConvention
	// The meaning of a scalar parameter depends on its name, so each of its aliases is analyzed.
	if node.YAML != nil && !isConvention && (!isParameter || node.YAML.Kind != yaml.ScalarNode) {
		if a.visited[node.YAML] {
			return
		}
		a.visited[node.YAML] = true
	}
	if isParameter {
		node = node.Parent
	} else if len(node.Text) > maxEmbeddedSize || parent.depth >= manifest.MaxEmbeddingDepth {
		a.addUnreadable(d, &manifest.ParseError{Offset: d.Text.FindStart(node), Message: fmt.Sprintf(
			"this string of values or of a patch is past the limit of %d MiB, or of %d levels of strings in strings", maxEmbeddedSize>>20, manifest.MaxEmbeddingDepth)})
		return
	}
	inner, objects := a.extractor.ExtractEmbedded(d, field)
	if inner.Err != nil && (inner.Err.Type == manifest.UnrenderedTemplate || d.HasStatements()) {
		a.addSkip(inner, report.SkipTemplate)
	} else if inner.Err != nil {
		a.addUnreadable(inner, inner.Err)
	}
	for _, object := range objects {
		a.analyzeObject(inner, object, embedding{parent.owner, parent.joinPath(node.Path()), parent.depth + 1, isConvention})
	}
}

func (c *checker) locateFinding(d *manifest.Document, finding *analysis.Finding, parent embedding) locatedFinding {
	text, location := d.Text.FindPart(finding.Node, finding.Range)
	located := locatedFinding{Finding: finding, embedding: parent, location: text.MapToRoot(location), nodeOffset: d.Text.FindRootOffset(finding.Node)}
	for _, node := range finding.Related {
		located.relatedOffsets = append(located.relatedOffsets, d.Text.FindRootOffset(node))
	}
	if finding.Fix.Text != "" {
		located.Edit, located.useCount = textedit.New(d.Text, finding), d.CountUses(finding.Node)
	}
	if located.Edit != nil {
		located.TestFile = c.patchTests.FindFile(d.Text, finding.Node)
	}
	return located
}

// addSortedFindings reports findings that are sorted by location.
func (c *checker) addSortedFindings(d *manifest.Document, findings []locatedFinding) {
	if c.collect == nil {
		findings = slices.DeleteFunc(findings, func(f locatedFinding) bool {
			f.Severity = c.linter.GetSeverity(c.source.Name, f.Finding)
			return f.Severity == analysis.Off
		})
	}
	for start, end := 0, 1; start < len(findings); end++ {
		if end == len(findings) || findings[end].location != findings[start].location {
			c.addFindings(d, findings[start:end])
			start = end
		}
	}
}

// addFindings reports findings with the same location, without the duplicates that aliases produce.
func (c *checker) addFindings(d *manifest.Document, group []locatedFinding) {
	if c.collect != nil {
		c.collect(d, group)
		return
	}
	span, edit, firstIndex := d.Text.FindSpan(group[0].location), findCommonEdit(group), len(c.result.Findings)
	for _, located := range group {
		isDuplicate := slices.ContainsFunc(c.result.Findings[firstIndex:], func(earlier report.Finding) bool {
			return earlier.Rule == located.Rule.Name && earlier.Severity == located.Severity && earlier.Fix == located.Fix.Text
		})
		if isDuplicate {
			continue
		}
		finding := report.NewFinding(located.owner.GVK, located.owner.Root, located.Finding)
		finding.File, finding.Path = c.source.Name, located.joinPath(finding.Path)
		if located.Range.IsWhole() {
			finding.SetSpan(span, d.Text.NewExcerpt(located.location))
		} else {
			finding.SetSpan(span, report.Excerpt{Before: sourcemap.Ellipsis + " ", Value: finding.Value, After: " " + sourcemap.Ellipsis})
		}
		for index, offset := range located.relatedOffsets {
			related, position := &finding.Related[index], d.Text.FindPosition(offset)
			related.Path, related.Line, related.Column = located.joinPath(related.Path), position.Line, position.Column
		}
		c.setOrigin(&finding, manifest.FindOrigin(d, located.owner))
		fix := PlannedFix{TestFile: located.TestFile, Fields: []Field{{d.Text.Offset + located.nodeOffset, located.Range}}}
		for _, offset := range located.relatedOffsets {
			fix.Fields = append(fix.Fields, Field{Offset: d.Text.Offset + offset})
		}
		if edit != nil && located.Fix.Text != "" {
			finding.Edit = &report.Edit{Span: d.Text.FindSpan(edit.Range), Text: edit.Text}
			fix.Edit = &textedit.Edit{Start: d.Text.Offset + edit.Start, End: d.Text.Offset + edit.End, Text: edit.Text}
		}
		c.result.AddFinding(finding, fix)
	}
}

// findCommonEdit returns the edit of a location if every field that uses its text requires the same one, or nil.
func findCommonEdit(group []locatedFinding) (common *textedit.Edit) {
	editCount, useCount := 0, 0
	for _, located := range group {
		if located.Fix.Text == "" {
			continue
		}
		if located.Edit == nil || located.TestFile != "" || common != nil && *located.Edit != *common {
			return nil
		}
		common, editCount, useCount = located.Edit, editCount+1, located.useCount
	}
	if editCount != useCount {
		return nil
	}
	return common
}
