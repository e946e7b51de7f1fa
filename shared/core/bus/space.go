package bus

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
)

// space is what a process keeps of one space.
type space struct {
	records   *records.DB
	waiters   waiters
	lineup    audience.Lineup
	revisited atomic.Int64 // when the sweeper last did so
}

// scoped is a key in a cache that all spaces share, so that a thousand take no more memory than one.
type scoped struct{ space, name string }

func (b *Bus) scoped(name string) scoped { return scoped{b.db.Space(), name} }

// in returns the view of a space that serves no request. Only a key, a socket, a change or a deadline leads to one.
func (b *Bus) in(id string) *Bus {
	known, ok := b.spaces.Load(id)
	if !ok {
		known, _ = b.spaces.LoadOrStore(id, &space{records: b.db.In(id)})
	}
	s := known.(*space)
	return &Bus{process: b.process, space: s, db: s.records, sockets: b.sockets}
}

// eachAwakeSpace does a chore in the default space, and meanwhile in each other that may have something due.
func (b *Bus) eachAwakeSpace(ctx context.Context, chore func(in *Bus, overdue bool) error) error {
	awake, err := b.db.AwakeSpaces(ctx)
	return errors.Join(err, records.Each(slices.Insert(awake, 0, records.Woken{}), func(w records.Woken) error { return chore(b.in(w.Space), w.Overdue) }))
}

// purgeDeletedSpaces goes on for a tenure after each delete, to catch what was under way then, or not yet in an index.
func (b *Bus) purgeDeletedSpaces(ctx context.Context) error {
	deleted, err := b.db.DeletedSpaces(ctx)
	return errors.Join(err, records.Each(deleted, func(w records.Woken) error {
		db := b.in(w.Space).db
		awaited, err := db.PurgeBlobs(ctx)
		if err := errors.Join(err, db.Purge(ctx)); err != nil || !w.Overdue || awaited {
			return err
		}
		b.spaces.Delete(w.Space)
		return db.ForgetSpace(ctx)
	}))
}
