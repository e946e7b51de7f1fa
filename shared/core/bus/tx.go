package bus

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/fxamacker/cbor/v2"

	"factbus/shared/core/rules"
	"factbus/shared/refusal"
	"factbus/shared/store"
	"factbus/shared/support/pause"
)

const (
	// longestAttempt bounds how old a read may be when it is acted on. A queue's tenure relies on it.
	longestAttempt = 30 * time.Second
	longestContest = 15 * time.Second
)

var afterConflict = pause.Backoff{First: 50 * time.Microsecond, Longest: 100 * time.Millisecond}

// A tx is one attempt at an operation: what it has read, and what it means to write.
// A failed read looks like an absent record and sets err, which then overrides whatever was decided.
type tx struct {
	*Bus
	rules.Clock
	ctx context.Context
	err error

	cells   map[store.Key]*cell
	writes  []write
	kept    int // how many of the writes stand even if the operation is refused
	guarded []store.Key

	// skipDamaged takes a damaged record for an absent one, so that it does not spoil a list or an event for all the others.
	skipDamaged bool
}

type cell struct {
	store.Record
	value  any         // Record.Value decoded, as this attempt has changed it
	unseen bool        // see knownAbsent
	saved  *rules.Head // of a head: a copy, as it was last read or put
}

func (b *Bus) begin(ctx context.Context) *tx {
	return &tx{Bus: b, Clock: b.clock(), ctx: ctx, cells: make(map[store.Key]*cell, 8)}
}

// beginList begins an attempt that reads many unrelated records.
func (b *Bus) beginList(ctx context.Context) *tx {
	t := b.begin(ctx)
	t.skipDamaged = true
	return t
}

// run decides and commits, again and again until no other commit comes between.
func (b *Bus) run(ctx context.Context, decide func(*tx) error) error {
	start := time.Now()
	for attempt := 0; attempt == 0 || time.Since(start) < longestContest; attempt++ {
		t := b.begin(ctx)
		refused := decide(t)
		if refused != nil {
			t.writes, t.guarded = t.writes[:t.kept], nil
		}
		if err := t.commit(); !errors.Is(err, store.ErrConflict) {
			return cmp.Or(err, refused)
		}
		if err := afterConflict.Wait(ctx, attempt); err != nil {
			return err
		}
	}
	return refusal.New(refusal.Unavailable, "too many requests are changing the same fact or claw; try again shortly").After(time.Second)
}

// transact is run for an operation that has an answer.
func transact[T any](ctx context.Context, b *Bus, decide func(*tx) (T, error)) (answer T, err error) {
	err = b.run(ctx, func(t *tx) (err error) {
		answer, err = decide(t)
		return err
	})
	if err != nil {
		return *new(T), err
	}
	return answer, nil
}

// fetch reads in one round trip those of the records that it has not read.
func (t *tx) fetch(wanted ...store.Key) {

	var missing []store.Key
	for _, key := range wanted {
		if t.cells[key] == nil {
			t.cells[key] = new(cell)
			missing = append(missing, key)
		}
	}
	if len(missing) > 0 && t.err == nil {
		var records []store.Record
		records, t.err = t.store.Get(t.ctx, missing...)
		for i, record := range records {
			t.cells[missing[i]].Record = record
		}
	}

}

// load returns a record, or nil if there is none. Within an attempt it is always the same pointer.
func load[T any](t *tx, key store.Key) *T {
	if t.cells[key] == nil {
		t.fetch(key)
	}
	c := t.cells[key]
	if c.value == nil && c.Value != nil {
		value, err := decode[T](key, c.Value)
		if err != nil {
			t.damageLog.Do(func() { t.Report(t.ctx, "a record is damaged", err) })
			if !t.skipDamaged {
				t.err = err
			}
			return nil
		}
		c.value = value
	}
	value, _ := c.value.(*T)
	return value
}

// damaged is the error for a record that cannot be decoded.
type damaged struct{ error }

func (d damaged) Unwrap() error { return d.error }

func isDamaged(err error) bool {
	_, is := errors.AsType[damaged](err)
	return is
}

func decode[T any](key store.Key, data []byte) (*T, error) {
	value := new(T)
	if data == nil {
		return value, nil
	}
	if err := cbor.Unmarshal(data, value); err != nil {
		return nil, damaged{refusal.New(refusal.Internal, "the stored record %s is damaged (%v); an admin can delete its fact, or restore a backup", key, err)}
	}
	return value, nil
}

// knownAbsent spares the reading of records that cannot exist: their id is new and random, or the commit is conditional on a record that comes with them.
func (t *tx) knownAbsent(absent ...store.Key) {
	for _, key := range absent {
		if t.cells[key] == nil {
			t.cells[key] = &cell{unseen: true}
		}
	}
}
