package lint

import (
	"bytes"
	"hash/maphash"
	"slices"

	"github.com/kubequantity/kubequantity/internal/filewalk"
	"github.com/kubequantity/kubequantity/internal/kindregistry"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
)

// rechecker checks the content of file, and then its edited versions without the documents that an edit cannot affect.
type rechecker struct {
	linter *Linter
	file   *filewalk.File
	// patchTests is nil until checkForFix needs it.
	patchTests manifest.PatchTests
	// independent has the object count of each document that the first check found nothing in, and that neither
	// depends on another document nor affects one. It is nil before that check.
	independent map[documentKey]int
}

type documentKey struct {
	index  int
	digest uint64
}

var digestSeed = maphash.MakeSeed()

func newDocumentKey(index int, d *manifest.Document) documentKey {
	return documentKey{index, maphash.Bytes(digestSeed, d.Text.Bytes)}
}

// check returns the combined result of input. It plans no edit of a value in patchTests.
func (r *rechecker) check(input []byte) (combined Result) {
	c, known, omittedCount := r.linter.newChecker(&r.file.Source, r.patchTests), r.independent, 0
	documents := func(yield func(*manifest.Document) bool) {
		index := 0
		for d := range manifest.Split(&r.file.Source, bytes.NewReader(input)) {
			objectCount, isOmitted := known[newDocumentKey(index, d)]
			if index, omittedCount = index+1, omittedCount+objectCount; !isOmitted && !yield(d) {
				return
			}
		}
	}
	parse := parseSequentially
	if len(input) >= maxPendingSize/2 {
		// No other file is in progress, so the other cores are idle.
		parse = parseConcurrently
	}
	if known == nil {
		r.independent = map[documentKey]int{}
	}
	index := 0
	for d := range parse(documents) {
		before := c.getState()
		c.checkDocument(d)
		result := c.takeResult()
		if known == nil && c.getState() == before && c.extractor.Registered.Policies == nil && result.isClean() {
			r.independent[newDocumentKey(index, d)] = result.Checked
		}
		combined.add(result)
		index++
	}
	combined.add(c.skipDeferredCRDs())
	combined.Checked += omittedCount
	return combined
}

// checkerState changes with each document that a later one may depend on, other than a parsed CRD or a policy.
type checkerState struct {
	hasManifest, hasTemplate     bool
	deferredCount, configMapSize int
}

func (c *checker) getState() checkerState {
	return checkerState{c.hasManifest, c.hasTemplate, len(c.deferredCRDs), c.configMaps.checkedSize + c.configMaps.window.size}
}

// isClean reports whether a document has objects, and no CRD, finding or skip.
func (r *Result) isClean() bool {
	isCRD := func(object manifest.Object) bool { return object.GVK == kindregistry.CRDKind }
	return r.Checked > 0 && len(r.Findings)+len(r.Skips) == 0 && !slices.ContainsFunc(r.Objects, isCRD)
}

func (r *Result) add(next Result) {
	r.Findings, r.Fixes, r.Checked = append(r.Findings, next.Findings...), append(r.Fixes, next.Fixes...), r.Checked+next.Checked
	for _, skip := range next.Skips {
		r.Skips = report.AppendSkip(r.Skips, skip)
	}
	if next.Objects != nil {
		r.Objects = next.Objects
	}
}
