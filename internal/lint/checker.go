package lint

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubequantity/kubequantity/internal/analysis"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
	"github.com/kubequantity/kubequantity/internal/sourcemap"
)

// checker accumulates the result of the documents of one input.
type checker struct {
	linter     *Linter
	source     *manifest.Source
	extractor  *manifest.Extractor
	patchTests manifest.PatchTests
	result     Result
	// collect, if set, receives the findings of the rules instead of result.
	collect func(*manifest.Document, []locatedFinding)

	// hasManifest and hasTemplate describe the earlier documents.
	hasManifest, hasTemplate bool
	deferredCRDs             []manifest.Document
	deferredSize             int
	configMaps               configMapIndex
	// amountHints caches MayContainAmount during one document.
	amountHints map[*sourcemap.Text]bool
}

// maxDeferredSize limits the text of the deferred CRDs of one input. Further CRDs are parsed immediately.
const maxDeferredSize = 32 << 20

func (l *Linter) newChecker(source *manifest.Source, patchTests manifest.PatchTests) *checker {
	c := &checker{linter: l, source: source, patchTests: patchTests, amountHints: map[*sourcemap.Text]bool{}}
	c.extractor = manifest.NewExtractor(l.Engine.Registry, l.Preloaded, c.loadDeferredCRDs)
	return c
}

func (c *checker) takeResult() (result Result) {
	result, c.result = c.result, Result{}
	return result
}

// checkDocument adds the result of a document on which Parse was called. A panic becomes an unreadable finding.
func (c *checker) checkDocument(d *manifest.Document) {
	checkedCount := c.result.Checked
	defer func() {
		if recovered := recover(); recovered != nil {
			c.result.Checked, c.result.Objects = checkedCount, nil
			c.addUnreadable(d, manifest.NewPanicError(recovered))
		}
		clear(c.amountHints)
	}()
	if d.DeferredKind.Kind != "" && !d.IsParsed {
		c.hasManifest = true
		if c.deferredSize+len(d.Text.Bytes) <= maxDeferredSize {
			c.deferredCRDs, c.deferredSize = append(c.deferredCRDs, *d), c.deferredSize+len(d.Text.Bytes)
			return
		}
	}
	if c.hasManifest && d.SkipReason == "" {
		// In a file of manifests, a syntax error is reported even in a document without a kind.
		d.ForceParse()
	}
	if !d.IsParsed && d.SkipReason == "" && d.Source.Repository != nil && c.getAmountHint(d) && d.Source.Repository.IsValues() {
		d.ParseAsValues()
	}
	reason := d.SkipReason
	if d.Err != nil {
		reason = c.classifyError(d)
	} else if reason == "" && !d.IsParsed && !manifest.IsEmpty(d.Text.Bytes) {
		reason = report.SkipNoKind
	}
	switch {
	case reason != "" && d.Text.Start.Line == 0: // the path was not opened
		c.result.Skips = append(c.result.Skips, NewSkippedResult(c.source.Name, reason).Skips...)
	case reason != "":
		c.addSkip(d, reason)
	case d.Err != nil:
		c.addUnreadable(d, d.Err)
	default:
		c.analyzeDocument(d)
	}
}

// loadDeferredCRDs parses and checks the deferred CRDs that define kind, which registers them.
func (c *checker) loadDeferredCRDs(kind schema.GroupKind) {
	var required []manifest.Document
	c.deferredCRDs = slices.DeleteFunc(c.deferredCRDs, func(d manifest.Document) bool {
		if d.DeferredKind == kind {
			required = append(required, d)
		}
		return d.DeferredKind == kind
	})
	for _, d := range required {
		d.ForceParse()
		c.checkDocument(&d)
	}
}

// skipDeferredCRDs ends the input. It returns the pending result, with a skip for each CRD that no object required.
func (c *checker) skipDeferredCRDs() Result {
	c.checkConfigMaps()
	for _, d := range c.deferredCRDs {
		c.result.Skips = report.AppendSkip(c.result.Skips, report.NewSkip(c.source.Name, d.Text.Start.Line, report.SkipCRDSchema, false))
	}
	return c.takeResult()
}

// classifyError returns the reason to skip a document that does not parse, or "" if it must be reported as unreadable.
func (c *checker) classifyError(d *manifest.Document) report.SkipReason {
	switch {
	case !c.source.IsFile || d.Err.Type == manifest.ReadFailure || d.Err.Type == manifest.InternalError:
	case c.source.IsInChartTemplates:
		return report.SkipChartTemplate
	case d.Err.Type == manifest.UnrenderedTemplate || c.hasTemplate || c.source.HasTemplateExtension:
		// A statement may span the following documents.
		c.hasTemplate = true
		return report.SkipTemplate
	case c.hasManifest || d.LooksLikeManifest():
		c.hasManifest = true
	case c.source.Content.Type == manifest.Manifests:
		return report.SkipNoKind
	}
	return ""
}

// addSkip records that d, or a part of it, was not analyzed.
func (c *checker) addSkip(d *manifest.Document, reason report.SkipReason) {
	c.result.Skips = report.AppendSkip(c.result.Skips, report.NewSkip(c.source.Name, d.Text.FindPosition(0).Line, reason, c.getAmountHint(d)))
}

func (c *checker) getAmountHint(d *manifest.Document) bool {
	if _, isCached := c.amountHints[d.Text]; !isCached {
		c.amountHints[d.Text] = MayContainAmount(d.Text.Bytes)
	}
	return c.amountHints[d.Text]
}

// addUnreadable reports err at the configured severity. An I/O error and an internal error are always errors.
func (c *checker) addUnreadable(d *manifest.Document, err *manifest.ParseError) {
	finding := c.newUnreadableFinding(d, err)
	if severity := c.linter.findSeverity(c.source.Name, report.UnreadableRule); severity != nil && err.Type != manifest.ReadFailure && err.Type != manifest.InternalError {
		finding.Severity = *severity
	}
	if finding.Severity < analysis.Warning {
		c.addSkip(d, report.SkipUnreadable)
	}
	if finding.Severity != analysis.Off {
		c.result.AddFinding(finding, PlannedFix{})
	}
}

func (c *checker) newUnreadableFinding(d *manifest.Document, err *manifest.ParseError) report.Finding {
	// The finding has no excerpt, because any part of an unparsed line may be a secret.
	finding := report.NewUnreadableFinding(c.source.Name, err.Message)
	finding.SetSpan(d.Text.FindSpan(sourcemap.Range{Start: err.Offset, End: err.Offset}), report.Excerpt{})
	c.setOrigin(&finding, manifest.FindOrigin(d, nil))
	return finding
}

// setOrigin records the file from which a finding's document was rendered. For a stream it replaces the file name.
func (c *checker) setOrigin(finding *report.Finding, origin string) {
	if finding.Template = origin; origin != "" && !c.source.IsFile {
		finding.File, finding.IsRendered = origin, true
	}
}
