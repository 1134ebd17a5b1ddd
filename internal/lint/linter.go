// Package lint implements check and fix: it analyzes documents, locates the findings, and accounts for every input
// that is not analyzed.
package lint

import (
	"bytes"
	"errors"
	"iter"
	"slices"

	"github.com/kubequantity/kubequantity/internal/engine"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
)

// Linter checks and fixes inputs. It has no mutable state.
type Linter struct {
	Engine *engine.Engine
	// Preloaded applies to every input. A definition in an input applies only to the rest of that input.
	Preloaded manifest.Definitions
	overrides []pathSeverities
}

// Result is the outcome of one or more documents.
type Result struct {
	Findings []report.Finding
	// Checked counts the analyzed objects.
	Checked int
	Skips   []report.Skip
	// IsRendered is set for a file of a chart if objects were rendered, which Checked may not count.
	IsRendered bool
	// Objects are those of the last document.
	Objects []manifest.Object
	// Fixes is parallel to Findings.
	Fixes []PlannedFix
}

// AddFinding appends a finding with its fix.
func (r *Result) AddFinding(finding report.Finding, fix PlannedFix) {
	r.Findings, r.Fixes = append(r.Findings, finding), append(r.Fixes, fix)
}

// NewSkippedResult returns the result for a path that is not opened.
func NewSkippedResult(name string, reason report.SkipReason) Result {
	isDirectory := reason == report.SkipLinkedDirectory || reason == report.SkipToolDirectory
	return Result{Skips: []report.Skip{report.NewSkip(name, 0, reason, isDirectory)}}
}

// Check yields the results of documents in order. Consecutive documents with the same Source are one input.
// They may come from files or from any other caller of manifest.Split.
func (l *Linter) Check(documents iter.Seq[*manifest.Document]) iter.Seq[Result] {
	return l.CheckExcept(documents, nil)
}

// CheckExcept yields the result in known, instead of an analysis, for the one document of each such source.
func (l *Linter) CheckExcept(documents iter.Seq[*manifest.Document], known map[*manifest.Source]Result) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		var c *checker
		for d := range parseConcurrently(documents) {
			if c == nil || c.source != d.Source {
				if c != nil && !yield(c.skipDeferredCRDs()) {
					return
				}
				c = l.newChecker(d.Source, nil)
			}
			if result, isKnown := known[d.Source]; isKnown {
				c.result = result
			} else {
				c.checkDocument(d)
			}
			if !yield(c.takeResult()) {
				return
			}
		}
		if c != nil {
			yield(c.skipDeferredCRDs())
		}
	}
}

// CheckBytes returns the combined result of one input.
func (l *Linter) CheckBytes(source *manifest.Source, input []byte) Result {
	return l.CheckDocuments(source, manifest.Split(source, bytes.NewReader(input)))
}

// CheckDocuments returns the combined result of the documents of one input.
func (l *Linter) CheckDocuments(source *manifest.Source, documents iter.Seq[*manifest.Document]) Result {
	c := l.newChecker(source, nil)
	for d := range parseSequentially(documents) {
		c.checkDocument(d)
	}
	return c.skipDeferredCRDs()
}

// LoadDefinitions returns the definitions in the documents that mention one of kinds. It fails if such a document
// does not parse, or a file cannot be read.
func LoadDefinitions(e *engine.Engine, documents iter.Seq[*manifest.Document], kinds ...string) (manifest.Definitions, error) {
	linter := Linter{Engine: e}
	extractor := linter.newChecker(nil, nil).extractor
	for d := range parseConcurrently(documents) {
		mentionsKind := slices.ContainsFunc(kinds, func(kind string) bool { return bytes.Contains(d.Text.Bytes, []byte(kind)) })
		if c := linter.newChecker(d.Source, nil); d.Err != nil && (mentionsKind || d.Err.Type == manifest.ReadFailure) && c.classifyError(d) == "" {
			finding := c.newUnreadableFinding(d, d.Err)
			return manifest.Definitions{}, errors.New(finding.FormatLocation() + ": " + finding.Message)
		}
		if mentionsKind {
			extractor.Extract(d)
		}
	}
	return extractor.Registered, nil
}
