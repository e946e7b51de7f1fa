package records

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
	// HitPages yields index entries.
	HitPages = iter.Seq2[[]store.Hit, error]
	// FactPages yields whole facts.
	FactPages = iter.Seq2[[]rules.Fact, error]
)

// PageSize is how many entries are read at once.
const PageSize = 256

const (
	parallelWorks = 32
)

// Failed is a list that yields only an error.
func Failed[T any](err error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) { yield(*new(T), err) }
}

// InPages yields hits that are already in memory.
func InPages(hits []store.Hit, size int) HitPages {
	return func(yield func([]store.Hit, error) bool) {
		for page := range slices.Chunk(hits, size) {
			if !yield(page, nil) {
				return
			}
		}
	}
}

// Walk merges ranges, and yields their entries in order.
func (db *DB) Walk(ctx context.Context, size int, ranges ...store.Range) HitPages {
	return store.Walk(ctx, db.Store, size, ranges...)
}

// IDsIn returns the ids of those hits that are of this family.
func (f Family) IDsIn(hits []store.Hit) []string {
	ids := make([]string, 0, len(hits))
	for _, hit := range hits {
		if id, ok := f.ID(hit.Key); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// IDs yields the ids of a family's records in the ranges.
func (db *DB) IDs(ctx context.Context, f Family, ranges ...store.Range) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		for hits, err := range db.Walk(ctx, PageSize, ranges...) {
			if !yield(f.IDsIn(hits), err) {
				return
			}
		}
	}
}

// Visit visits a family's records in the ranges, until visit fails.
func Visit[T any](ctx context.Context, db *DB, f Family, visit func(id string, record *T) error, ranges ...store.Range) error {
	for ids, err := range db.IDs(ctx, f, ranges...) {
		t := db.Begin(ctx)
		t.Fetch(KeysOf(f, ids)...)
		if err = cmp.Or(err, t.Commit()); err != nil {
			return err
		}
		for _, id := range ids {
			if record := Load[T](t, f.Key(id)); record != nil {
				t.Err = visit(id, record)
			}
			if t.Err != nil {
				return t.Err
			}
		}
	}
	return nil
}

// ReadHeads returns the current heads of the hits, less any that are gone. The index may lag, so they need not fit it any more.
func (db *DB) ReadHeads(ctx context.Context, hits []store.Hit) ([]*rules.Head, error) {
	t := db.BeginList(ctx)
	found := slices.DeleteFunc(t.Heads(Heads.IDsIn(hits)), func(h *rules.Head) bool { return h == nil })
	return found, t.Err
}

// Facts yields the facts of the hits that pass both tests, in small pages.
// It reads a body only if the head passes. Call durable before telling anyone of them.
func (db *DB) Facts(ctx context.Context, pages HitPages, headOK func(*rules.Head) bool, factOK func(rules.Fact) bool) FactPages {
	return func(yield func([]rules.Fact, error) bool) {
		for hits, walkErr := range pages {
			found, err := db.ReadHeads(ctx, hits)
			if err = cmp.Or(walkErr, err); err != nil {
				yield(nil, err)
				return
			}
			found = slices.DeleteFunc(found, func(h *rules.Head) bool { return !headOK(h) })
			for some := range slices.Chunk(found, db.Allowance().Bodies) {
				facts, err := db.complete(ctx, some)
				if !yield(slices.DeleteFunc(facts, func(f rules.Fact) bool { return !factOK(f) }), err) || err != nil {
					return
				}
			}
		}
	}
}

// AnyHead passes every head.
func AnyHead(*rules.Head) bool { return true }

// AnyFact passes every fact.
func AnyFact(rules.Fact) bool { return true }

// complete makes facts of heads, less any that are gone.
func (db *DB) complete(ctx context.Context, some []*rules.Head) ([]rules.Fact, error) {
	t := db.BeginList(ctx)
	var needed []store.Key
	for _, h := range some {
		needed = append(needed, RestKeys(h)...)
	}
	t.Fetch(needed...)
	facts := make([]rules.Fact, 0, len(some))
	for _, h := range some {
		if f, ok := t.Whole(h); ok {
			facts = append(facts, f)
		}
	}
	return facts, t.Err
}

// Durable waits until all that was read would survive a crash.
func (db *DB) Durable(ctx context.Context) error { return db.config.Store.Commit(ctx) }

// Each works on the items side by side, which lets their commits share a sync. One failure holds up no other.
func Each[T any](items []T, work func(T) error) error {
	var group errgroup.Group
	group.SetLimit(parallelWorks)
	for _, item := range items {
		group.Go(func() error { return work(item) })
	}
	return group.Wait()
}

// Count counts the entries in the ranges, and stops once it has reached a limit.
func (db *DB) Count(ctx context.Context, limit int, ranges ...store.Range) (count int, err error) {
	for hits, err := range db.Walk(ctx, PageSize, ranges...) {
		if count += len(hits); err != nil || count >= limit {
			return count, err
		}
	}
	return count, nil
}
