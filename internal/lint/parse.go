package lint

import (
	"iter"

	"github.com/kubequantity/kubequantity/internal/manifest"
)

func parseSequentially(documents iter.Seq[*manifest.Document]) iter.Seq[*manifest.Document] {
	return func(yield func(*manifest.Document) bool) {
		for d := range documents {
			if d.Parse(); !yield(d) {
				return
			}
		}
	}
}

// batch groups consecutive documents to amortize the channel operations.
type batch struct {
	documents []*manifest.Document
	weight    int64
}

// More pending batches would only enlarge the working set.
const minBatchWeight, maxPendingBatches = 16 << 10, 6

// parseConcurrently yields documents in order, parsed ahead on every core within the memory limit of one document.
// Each document is valid only until the next is yielded.
func parseConcurrently(documents iter.Seq[*manifest.Document]) iter.Seq[*manifest.Document] {
	parser := pipeline[*batch]{
		maxCount: maxPendingBatches, maxWeight: manifest.MaxIndicators,
		getWeight: func(b *batch) int64 { return b.weight },
		process: func(b *batch) {
			for _, d := range b.documents {
				d.Parse()
			}
		},
	}
	return func(yield func(*manifest.Document) bool) {
		for parsed := range parser.run(groupDocuments(documents)) {
			for _, d := range parsed.documents {
				if !yield(d) {
					return
				}
				// The producer may still reference d while it waits for capacity.
				*d = manifest.Document{}
			}
		}
	}
}

func groupDocuments(documents iter.Seq[*manifest.Document]) iter.Seq[*batch] {
	return func(yield func(*batch) bool) {
		next := new(batch)
		for d := range documents {
			if next.documents, next.weight = append(next.documents, d), next.weight+d.EstimateWeight(); next.weight < minBatchWeight {
				continue
			}
			if !yield(next) {
				return
			}
			next = new(batch)
		}
		yield(next)
	}
}
