package lint

import (
	"slices"

	"github.com/kubequantity/kubequantity/internal/document"
	"github.com/kubequantity/kubequantity/internal/filewalk"
	"github.com/kubequantity/kubequantity/internal/report"
	"github.com/kubequantity/kubequantity/internal/sourcemap"
	"github.com/kubequantity/kubequantity/internal/textedit"
)

// PlannedFix is how a finding is fixed, or why it is not.
type PlannedFix struct {
	// Edit is nil if the finding has no safe edit.
	Edit *textedit.Edit
	// TestFile names the file whose "op: test" prevents the edit.
	TestFile string
	// Obstacle is why a finding of rendering has no edit, if that is known.
	Obstacle string
	// Fields are the finding's own field and the related ones.
	Fields []Field
}

// Field is a value at an offset of an input, or a part of its text.
type Field struct {
	Offset int
	Part   document.TextRange
}

// Overlaps reports whether two fields share any text.
func (f Field) Overlaps(other Field) bool {
	return f.Offset == other.Offset && (f.Part.IsWhole() || other.Part.IsWhole() || f.Part.Start < other.Part.End && other.Part.Start < f.Part.End)
}

// GetRange returns the range of the field in text, which is its whole value.
func (f Field) GetRange(text string) sourcemap.Range {
	if f.Part.IsWhole() || f.Part.End > len(text) {
		return sourcemap.Range{End: len(text)}
	}
	return sourcemap.Range(f.Part)
}

// FixResult is the outcome of fixing one file.
type FixResult struct {
	Input, Output []byte
	Applied       []report.Finding
	// Remaining is the result of checking Output.
	Remaining Result
}

// MaxFixRounds allows a fix that corrects only the unit of a Helm value, and then one that canonicalizes it.
const MaxFixRounds = 2

// Fix applies the fixes of the selected findings to input, the content of file, and changes no other byte.
func (l *Linter) Fix(file *filewalk.File, input []byte, isSelected func(report.Finding) bool) FixResult {
	r := &rechecker{linter: l, file: file}
	fixed := FixResult{Input: input, Output: input, Remaining: r.checkForFix(input, isSelected)}
	for round := 0; round < MaxFixRounds && fixed.Apply(isSelected); round++ {
		fixed.Remaining = r.check(fixed.Output)
	}
	fixed.Remaining.ExplainUnfixed()
	return fixed
}

// CheckForFix checks input, with the repository's patch tests if a selected finding has an edit. isSelected may be nil.
func (l *Linter) CheckForFix(file *filewalk.File, input []byte, isSelected func(report.Finding) bool) Result {
	return (&rechecker{linter: l, file: file}).checkForFix(input, isSelected)
}

func (r *rechecker) checkForFix(input []byte, isSelected func(report.Finding) bool) Result {
	result := r.check(input)
	hasEdit := isSelected != nil && slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.Edit != nil && isSelected(f) })
	if hasEdit {
		if r.patchTests = r.file.GetPatchTests(); len(r.patchTests) > 0 {
			result = r.check(input)
		}
	}
	return result
}

// Apply edits Output with the selected fixes in Remaining, and reports whether there is one. Remaining is then outdated.
func (f *FixResult) Apply(isSelected func(report.Finding) bool) bool {
	result := f.Remaining
	var selected []int
	for index, fix := range result.Fixes {
		if fix.Edit != nil && isSelected(result.Findings[index]) {
			selected = append(selected, index)
		}
	}
	// The findings on a ConfigMap follow those of later documents.
	slices.SortStableFunc(selected, func(a, b int) int { return result.Fixes[a].Edit.Start - result.Fixes[b].Edit.Start })
	var edits []textedit.Edit
	for _, index := range selected {
		edit := *result.Fixes[index].Edit
		if last := len(edits) - 1; last < 0 || edits[last].End <= edit.Start && edits[last] != edit {
			edits = append(edits, edit)
		} else if edits[last] != edit {
			continue
		}
		f.Applied = append(f.Applied, result.Findings[index])
	}
	if len(edits) > 0 {
		f.Output = textedit.Apply(f.Output, edits)
	}
	return len(edits) > 0
}

// ExplainUnfixed adds to the message of each finding with a fix and no edit why that is so.
func (r *Result) ExplainUnfixed() {
	for index, fix := range r.Fixes {
		switch finding := &r.Findings[index]; {
		case fix.TestFile != "":
			finding.Message += " (left alone: an \"op: test\" in " + fix.TestFile + " may require this text; change both)"
		case fix.Obstacle != "":
			finding.Message += " (left alone: " + fix.Obstacle + ")"
		case fix.Edit == nil && finding.Fix != "":
			finding.Message += " (left alone: its anchor or its parameter has other uses, or its form of YAML is not edited)"
		}
	}
}
