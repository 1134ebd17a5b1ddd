package chartlint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubequantity/kubequantity/internal/analysis"
	"github.com/kubequantity/kubequantity/internal/charttrace"
	"github.com/kubequantity/kubequantity/internal/document"
	"github.com/kubequantity/kubequantity/internal/helmchart"
	"github.com/kubequantity/kubequantity/internal/lint"
	"github.com/kubequantity/kubequantity/internal/report"
	"github.com/kubequantity/kubequantity/internal/sourcemap"
)

// This file decides which text is responsible for each rendered finding.

// keyRules are those whose findings concern the key of a field.
var keyRules = []string{"resource-name", "quota-key", "stray-key", "duplicate-key"}

// trace is a rendered finding with the targets that lead to its sources.
type trace struct {
	*renderedFinding
	// value is a token of the value, or of the key if the finding is not about a scalar. It may be nil.
	value *charttrace.Target
	// related is parallel to Related, and has nil for a field without a number.
	related []*charttrace.Target
}

func (t *trace) getSource() *charttrace.Source {
	if t.value == nil {
		return nil
	}
	return t.value.Source
}

// traceFindings adds each finding at its source.
func (r *releaseAnalyzer) traceFindings(findings []renderedFinding) {
	var traces []*trace
	var targets []*charttrace.Target
	for index := range findings {
		t := r.newTrace(&findings[index])
		if r.isRedundant(t) {
			continue
		}
		traces, targets = append(traces, t), append(append(targets, t.value), t.related...)
	}
	r.Trace(slices.DeleteFunc(targets, func(target *charttrace.Target) bool { return target == nil }))
	start := len(r.findings)
	for _, t := range traces {
		if finding, isReported := r.attribute(t); isReported {
			r.findings = append(r.findings, finding)
		}
	}
	var edited []*tracedFinding
	for index := start; index < len(r.findings); index++ {
		if r.findings[index].pending != nil {
			edited = append(edited, &r.findings[index])
		}
	}
	r.verifyEdits(edited)
	for _, finding := range edited {
		finding.pending = nil
	}
}

// isRedundant reports whether a finding results from a missing required value, is a policy violation in a
// combination that nobody declared, or is a note that another release traced to the chart.
func (r *releaseAnalyzer) isRedundant(t *trace) bool {
	if strings.Contains(t.Value(), helmchart.UnsetValue) || r.Options.EnablesAll && t.Rule.Category == analysis.Namespaced || t.Rule.Name == "unknown-ignore" {
		return true
	}
	if t.Severity > analysis.Note || t.value == nil || r.HasOverride(t.value) {
		return t.Severity == analysis.Note && t.value == nil
	}
	identity := fmt.Sprint(t.output.Name, t.Owner.Root.TextAt("metadata", "name"), t.Container, t.Path(), t.Value())
	isTraced := r.tracedNotes[identity]
	r.tracedNotes[identity] = true
	return isTraced
}

func (r *releaseAnalyzer) newTrace(f *renderedFinding) *trace {
	t, text := &trace{renderedFinding: f}, f.output.Text
	isScalar := f.MissingKey == "" && (f.Node.Kind == document.String || f.Node.Kind == document.Number)
	if token, found := findAmountToken(text, f.getRange()); found && isScalar && !slices.Contains(keyRules, f.Rule.Name) {
		t.value = r.NewTarget(f.output, token, false)
	} else {
		t.value = r.newKeyTarget(f)
	}
	for index, start := range f.RelatedOffsets {
		var target *charttrace.Target
		node := f.Related[index]
		// The margin covers an opening quotation mark.
		if token, found := charttrace.FindNumber(text, sourcemap.Range{Start: start, End: min(start+len(node.GetSourceText())+1, len(text))}); found && node.Kind < document.Object {
			target = r.NewTarget(f.output, token, false)
		}
		t.related = append(t.related, target)
	}
	return t
}

// newKeyTarget returns the first word of a finding's option or key, or nil.
func (r *releaseAnalyzer) newKeyTarget(f *renderedFinding) *charttrace.Target {
	text, within := f.output.Text, f.getRange()
	if key := f.getKey(); f.Range.IsWhole() && key != "" {
		within.Start = max(strings.LastIndex(text[:within.Start], key+":"), strings.LastIndex(text[:within.Start], key+`":`))
		within.End = within.Start + len(key)
	} else if f.Range.IsWhole() {
		within.End = len(text)
	}
	if within.Start >= 0 {
		if token, found := charttrace.FindWord(text, within); found {
			return r.NewTarget(f.output, token, f.Range.IsWhole())
		}
	}
	return nil
}

// attribute returns the finding at its source, and whether it is reported.
func (r *releaseAnalyzer) attribute(t *trace) (tracedFinding, bool) {
	source := t.getSource()
	// In these renders a field may be malformed only because the rest of its chart or its values is missing.
	isUnreliable := r.Options.EnablesAll || t.output.HasAbsentInclude
	switch {
	case source == nil && (isUnreliable || t.Severity == analysis.Note):
		return tracedFinding{}, false
	case source == nil:
		return r.attributeComputed(t)
	case isUnreliable && source.Node == nil && (t.value.IsKey || !isNumber(t.output.Text[t.value.Start:t.value.End])):
		return tracedFinding{}, false
	}
	origin := r.newOrigin(t.renderedFinding, t.value)
	if scalar := r.locate(origin); !t.value.IsKey {
		r.usages[position{scalar.path, scalar.field.Offset}] |= reachesAmount
	}
	if unit := r.findFaultyUnit(t, origin); unit != nil {
		origin = *unit
	}
	finding, isReported := r.newTracedFinding(t, origin)
	lastIndex, spansLayers := -1, false
	for index, target := range t.related {
		if target == nil || target.Source == nil {
			continue
		}
		finding.Related = append(finding.Related, r.newRelated(*target.Source))
		spansLayers = spansLayers || target.Source.Layer != source.Layer
		if target.Source.Layer > source.Layer && (lastIndex < 0 || target.Source.Layer > t.related[lastIndex].Source.Layer) {
			lastIndex = index
		}
	}
	if lastIndex >= 0 && isReported {
		finding, isReported = r.relocate(t, *t.related[lastIndex].Source, finding)
	}
	if spansLayers && r.release.IsIncomplete && finding.Severity == analysis.Error {
		finding.Severity = analysis.Warning
		finding.Message += " (unless a layer of values that is not known corrects that)"
	}
	if source.Node == nil && r.release.Layers == nil && finding.Severity == analysis.Error && isUnset(t.Finding) {
		finding.Severity = analysis.Warning
		finding.Message = "unless a release sets the value that the chart's defaults lack, " + finding.Message
	}
	finding.Related = append(finding.Related, r.newRenderedRelated(t.renderedFinding))
	return finding, isReported
}

// isUnset reports whether a finding is what a template renders for a missing value.
func isUnset(finding *analysis.Finding) bool {
	return finding.Rule.Name == "missing-number" || finding.MissingKey == "" && (finding.Node.Kind == document.Null || finding.Value() == "") ||
		strings.Contains(finding.Value(), "<nil>")
}

func isNumber(token string) bool { return token != "" && '0' <= token[0] && token[0] <= '9' }

// findFaultyUnit returns the origin of a unit that is added to a bare number, if that unit is the mistake.
func (r *releaseAnalyzer) findFaultyUnit(t *trace, number origin) *origin {
	text := number.getExtent()
	if number.suffix == "" || number.isTransformed || strings.Trim(text, "0123456789.") != "" {
		return nil
	}
	switch t.Rule.Name {
	case "syntax", "wrong-dimension":
	case "runtime-option":
		if strings.Contains(text, ".") {
			return nil
		}
	case "too-small", "fractional-bytes":
		if number.suffix != "m" {
			return nil
		}
	default:
		return nil
	}
	token, found := charttrace.FindWord(t.output.Text, sourcemap.Range{Start: t.value.End, End: t.getRange().End})
	if !found {
		return nil
	}
	unit := r.NewTarget(t.output, token, false)
	if r.Trace([]*charttrace.Target{unit}); unit.Source == nil {
		return nil
	}
	return new(r.newOrigin(t.renderedFinding, unit))
}

// relocate moves a finding on several fields to source, which is in a later layer than the finding's own field.
func (r *releaseAnalyzer) relocate(t *trace, source charttrace.Source, original tracedFinding) (tracedFinding, bool) {
	problem, hasSubject := strings.CutPrefix(t.Problem, "this ")
	if !hasSubject {
		problem = "has a finding: " + problem
	}
	moved := *t.Finding
	moved.Problem, moved.Fix = fmt.Sprintf("with this value, %s (%q) %s", original.Path, t.Value(), problem), analysis.SuggestedFix{}
	located := t.Collected
	located.Finding = &moved
	whole := origin{Source: source, text: r.GetText(source)}
	if whole.extent = source.Range; !strings.ContainsAny(whole.text, " \n") {
		whole.extent = sourcemap.Range{End: len(whole.text)}
	}
	finding, isReported := r.newTracedFinding(&trace{renderedFinding: &renderedFinding{located, t.output}}, whole)
	own := r.newRelated(source)
	finding.Related = append(slices.DeleteFunc(original.Related, func(related report.Related) bool { return related == own }), r.newRelated(*t.getSource()))
	return finding, isReported
}

// attributeComputed reports a value that is no copy of any text on its template, with the keys that it depends on.
func (r *releaseAnalyzer) attributeComputed(t *trace) (tracedFinding, bool) {
	const maxKeyCount = 8
	var keys []charttrace.Source
	if t.value != nil && !t.value.IsKey {
		keys = r.FindInfluences([]*charttrace.Target{t.value}, r.ListNumbers())
	}
	if keys == nil && strings.Contains(t.output.Text, helmchart.UnsetValue) {
		return tracedFinding{}, false
	}
	line := origin{Layer: -1, File: t.output.File, isUnknown: true, isTransformed: true}
	if key := r.newKeyTarget(t.renderedFinding); key != nil {
		if r.TraceLiterals([]*charttrace.Target{key}); key.Source != nil {
			line = origin{Source: *key.Source, text: r.GetText(*key.Source), extent: key.Source.Range, isTransformed: true}
		}
	}
	finding, isReported := r.newTracedFinding(t, line)
	var names []string
	for _, key := range keys[:min(len(keys), maxKeyCount)] {
		related := r.newRelated(key)
		finding.Related, names = append(finding.Related, related), append(names, related.Path)
	}
	if finding.Value, finding.Message = report.ClipValue(t.Value()), t.Message(); names != nil {
		finding.Message = fmt.Sprintf("the template computes %q from %s: %s", finding.Value, strings.Join(names, ", "), finding.Message)
	}
	finding.Related = append(finding.Related, r.newRenderedRelated(t.renderedFinding))
	return finding, isReported
}

// tracedFinding is a finding of rendering, at its source in the file with a real path.
type tracedFinding struct {
	report.Finding
	path string
	fix  lint.PlannedFix
	// nodes are the keys that the finding was traced to. They share their text with useCount keys in all.
	nodes    []string
	useCount int
	// pending is set until the edit is verified.
	pending *pendingEdit
}

// maxRelated limits the fields that one finding lists, however many objects repeat it.
const maxRelated = 6

// findingIdentity is equal for the repetitions of a finding. key distinguishes those that have no line.
type findingIdentity struct {
	path, key, rule string
	position        report.Position
}

func (f *tracedFinding) getIdentity() findingIdentity {
	if f.Line == 0 {
		return findingIdentity{path: f.path, key: f.Path, rule: f.Rule}
	}
	return findingIdentity{path: f.path, rule: f.Rule, position: report.Position{Line: f.Line, Column: f.Column}}
}

// merge adds a repetition of f. The higher severity remains, and an edit only if both have it.
func (f *tracedFinding) merge(other tracedFinding) {
	if other.Severity > f.Severity {
		*f, other = other, *f
	}
	for _, related := range other.Related {
		if len(f.Related) < maxRelated && !slices.Contains(f.Related, related) {
			f.Related = append(f.Related, related)
		}
	}
	f.nodes = slices.Compact(slices.Sorted(slices.Values(append(f.nodes, other.nodes...))))
	if other.Fix != f.Fix || other.fix.Edit == nil {
		f.Edit, f.fix.Edit = nil, nil
		f.fix.TestFile, f.fix.Obstacle = cmp.Or(f.fix.TestFile, other.fix.TestFile), cmp.Or(f.fix.Obstacle, other.fix.Obstacle)
	}
}

// adopt takes the object's identity from a finding by name on the same text. If their rule is the same, it also takes a
// higher severity, since the name may be better evidence than a field of an unknown kind.
func (f *tracedFinding) adopt(byName report.Finding, fix lint.PlannedFix) {
	if f.Template == "" {
		f.APIVersion, f.Kind, f.Namespace, f.Name, f.Path = byName.APIVersion, byName.Kind, byName.Namespace, byName.Name, byName.Path
	}
	if byName.Rule == f.Rule && byName.Severity > f.Severity {
		byName.Related = f.Related
		f.Finding, f.fix, f.useCount = byName, fix, len(f.nodes)
	}
	if byName.Fix == f.Fix && byName.Edit != nil {
		// Every use of the anchor needs this fix.
		f.useCount = len(f.nodes)
	}
	if fix.TestFile != "" {
		f.Edit, f.fix.Edit, f.fix.TestFile = nil, nil, fix.TestFile
	}
}
