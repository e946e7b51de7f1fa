package store

import (
	"container/heap"
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	largestPage   = 512
	parallelScans = 16
)

// Walk merges ranges that run the same way, and yields their hits in order, a page at a time.
// The first page has the given size and later ones grow, so a caller that stops early reads little.
func Walk(ctx context.Context, s Store, size int, ranges ...Range) iter.Seq2[[]Hit, error] {
	return func(yield func([]Hit, error) bool) {
		size := min(size, largestPage)
		open, err := openCursors(ctx, s, size, ranges)
		for ; err == nil && len(open) > 0; size = min(2*size, largestPage) {
			var page []Hit
			if page, err = open.take(ctx, s, size); len(page) > 0 && !yield(page, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// A cursor is the unread part of one range.
type cursor struct {
	rest  Range
	hits  []Hit
	ended bool
}

func (c *cursor) fill(ctx context.Context, s Store, size int) (err error) {
	c.hits, err = s.Scan(ctx, c.rest, size)
	if c.ended = len(c.hits) < size; !c.ended {
		c.rest = c.rest.Past(c.hits[size-1].Sort)
	}
	return err
}

// cursors is a heap by each one's next hit. Only the top one may have none left, until take refills it.
type cursors []*cursor

func openCursors(ctx context.Context, s Store, size int, ranges []Range) (cursors, error) {
	all := make(cursors, len(ranges))
	share := min(size, max(8, 2*size/max(len(ranges), 1)))
	var group errgroup.Group
	group.SetLimit(parallelScans)
	for i, r := range ranges {
		all[i] = &cursor{rest: r}
		if s.Traits().Remote {
			group.Go(func() error { return all[i].fill(ctx, s, share) })
		} else if err := all[i].fill(ctx, s, share); err != nil { // a scan in this process takes less than starting a goroutine
			return nil, err
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(c *cursor) bool { return len(c.hits) == 0 })
	heap.Init(&all)
	return all, nil
}

func (cs *cursors) take(ctx context.Context, s Store, size int) ([]Hit, error) {
	page := make([]Hit, 0, size)
	for len(page) < size && len(*cs) > 0 {
		top := (*cs)[0]
		if len(top.hits) > 0 {
			page, top.hits = append(page, top.hits[0]), top.hits[1:]
		} else if err := top.fill(ctx, s, size); err != nil {
			return nil, err
		}
		switch {
		case len(top.hits) > 0:
			heap.Fix(cs, 0)
		case top.ended:
			heap.Pop(cs)
		}
	}
	return page, nil
}

func (cs cursors) Len() int           { return len(cs) }
func (cs cursors) Less(i, j int) bool { return cs[i].rest.Compare(cs[i].hits[0], cs[j].hits[0]) < 0 }
func (cs cursors) Swap(i, j int)      { cs[i], cs[j] = cs[j], cs[i] }
func (cs *cursors) Push(c any)        { *cs = append(*cs, c.(*cursor)) }

func (cs *cursors) Pop() any {
	last := (*cs)[len(*cs)-1]
	*cs = (*cs)[:len(*cs)-1]
	return last
}
