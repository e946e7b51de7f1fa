package bus

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// This file reads many records, a page at a time. An error is the last thing that a sequence yields.

type (
	hitPages  = iter.Seq2[[]store.Hit, error]
	factPages = iter.Seq2[[]rules.Fact, error]
)

const (
	pageSize = 256

	parallelWorks = 32
)

func failed[T any](err error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) { yield(*new(T), err) }
}

// inPages yields hits that are already in memory.
func inPages(hits []store.Hit, size int) hitPages {
	return func(yield func([]store.Hit, error) bool) {
		for page := range slices.Chunk(hits, size) {
			if !yield(page, nil) {
				return
			}
		}
	}
}

func (b *Bus) walk(ctx context.Context, size int, ranges ...store.Range) hitPages {
	return store.Walk(ctx, b.store, size, ranges...)
}

func (f family) idsIn(hits []store.Hit) []string {
	ids := make([]string, 0, len(hits))
	for _, hit := range hits {
		if id, ok := f.id(hit.Key); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// ids yields the ids of a family's records in the ranges.
func (b *Bus) ids(ctx context.Context, f family, ranges ...store.Range) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		for hits, err := range b.walk(ctx, pageSize, ranges...) {
			if !yield(f.idsIn(hits), err) {
				return
			}
		}
	}
}

// records visits a family's records in the ranges, until visit fails.
func records[T any](ctx context.Context, b *Bus, f family, visit func(id string, record *T) error, ranges ...store.Range) error {
	for ids, err := range b.ids(ctx, f, ranges...) {
		t := b.begin(ctx)
		t.fetch(keysOf(f, ids)...)
		if err = cmp.Or(err, t.commit()); err != nil {
			return err
		}
		for _, id := range ids {
			if record := load[T](t, f.key(id)); record != nil {
				t.err = visit(id, record)
			}
			if t.err != nil {
				return t.err
			}
		}
	}
	return nil
}

// readHeads returns the current heads of the hits, less any that are gone. The index may lag, so they need not fit it any more.
func (b *Bus) readHeads(ctx context.Context, hits []store.Hit) ([]*rules.Head, error) {
	t := b.beginList(ctx)
	found := slices.DeleteFunc(t.heads(heads.idsIn(hits)), func(h *rules.Head) bool { return h == nil })
	return found, t.err
}

// facts yields the facts of the hits that pass both tests, in small pages.
// It reads a body only if the head passes. Call durable before telling anyone of them.
func (b *Bus) facts(ctx context.Context, pages hitPages, headOK func(*rules.Head) bool, factOK func(rules.Fact) bool) factPages {
	return func(yield func([]rules.Fact, error) bool) {
		for hits, walkErr := range pages {
			found, err := b.readHeads(ctx, hits)
			if err = cmp.Or(walkErr, err); err != nil {
				yield(nil, err)
				return
			}
			found = slices.DeleteFunc(found, func(h *rules.Head) bool { return !headOK(h) })
			for some := range slices.Chunk(found, b.allowance().bodies) {
				facts, err := b.complete(ctx, some)
				if !yield(slices.DeleteFunc(facts, func(f rules.Fact) bool { return !factOK(f) }), err) || err != nil {
					return
				}
			}
		}
	}
}

func anyHead(*rules.Head) bool { return true }
func anyFact(rules.Fact) bool  { return true }

// complete makes facts of heads, less any that are gone.
func (b *Bus) complete(ctx context.Context, some []*rules.Head) ([]rules.Fact, error) {
	t := b.beginList(ctx)
	var needed []store.Key
	for _, h := range some {
		needed = append(needed, restKeys(h)...)
	}
	t.fetch(needed...)
	facts := make([]rules.Fact, 0, len(some))
	for _, h := range some {
		if f, ok := t.whole(h); ok {
			facts = append(facts, f)
		}
	}
	return facts, t.err
}

// durable waits until all that was read would survive a crash.
func (b *Bus) durable(ctx context.Context) error { return b.config.Store.Commit(ctx) }

// each works on the items side by side, which lets their commits share a sync. One failure holds up no other.
func each[T any](items []T, work func(T) error) error {
	var group errgroup.Group
	group.SetLimit(parallelWorks)
	for _, item := range items {
		group.Go(func() error { return work(item) })
	}
	return group.Wait()
}
