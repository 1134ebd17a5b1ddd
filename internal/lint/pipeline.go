package lint

import (
	"context"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"
)

// pipeline processes items on every core, ahead of their consumer.
type pipeline[T any] struct {
	// The pending items number at most maxCount, and their weights total at most maxWeight. An item above maxWeight is processed alone.
	maxCount, maxWeight int64
	getWeight           func(T) int64
	process             func(T)
}

// run yields the processed items in order. It iterates items on another goroutine.
func (p pipeline[T]) run(items iter.Seq[T]) iter.Seq[T] {
	type job struct {
		item   T
		weight int64
		done   chan struct{}
	}
	return func(yield func(T) bool) {
		// The semaphore admits at most maxCount jobs, so a send never blocks.
		ordered, unprocessed, capacity := make(chan job, p.maxCount), make(chan job, p.maxCount), semaphore.NewWeighted(p.maxWeight)
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		for range runtime.GOMAXPROCS(0) {
			go func() {
				for next := range unprocessed {
					p.process(next.item)
					close(next.done)
				}
			}()
		}
		go func() {
			defer close(ordered)
			defer close(unprocessed)
			for item := range items {
				next := job{item, min(max(p.getWeight(item), p.maxWeight/p.maxCount), p.maxWeight), make(chan struct{})}
				if capacity.Acquire(ctx, next.weight) != nil {
					return
				}
				ordered <- next
				unprocessed <- next
			}
		}()
		for next := range ordered {
			if <-next.done; !yield(next.item) {
				return
			}
			capacity.Release(next.weight)
		}
	}
}
