package records

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"factbus/shared/core/rules"
	"factbus/shared/refusal"
	"factbus/shared/store"
	"factbus/shared/support/pause"
)

const (
	// LongestAttempt bounds how old a read may be when it is acted on. A queue's tenure relies on it.
	LongestAttempt = 30 * time.Second
	longestContest = 15 * time.Second
)

var afterConflict = pause.Backoff{First: 50 * time.Microsecond, Longest: 100 * time.Millisecond}

// Tx is one attempt at an operation: what it has read, and what it means to write.
// A failed read looks like an absent record and sets Err, which then overrides whatever was decided.
type Tx struct {
	*DB
	rules.Clock
	Context context.Context
	Err     error

	cells   map[store.Key]*cell
	writes  []write
	kept    int // how many of the writes stand even if the operation is refused
	guarded []store.Key

	// Quiet keeps the facts that are written from being logged or counted, as nothing happens to them now.
	Quiet bool
	// SkipDamaged takes a damaged record for an absent one, so that it does not spoil a list or an event for all the others.
	SkipDamaged bool
}

type cell struct {
	store.Record
	value  any  // Record.Value decoded, as this attempt has changed it
	unseen bool // see KnownAbsent
	// These are copies of a head: as it was read, and as it was last read or put.
	read, saved *rules.Head
}

// Begin starts an attempt that the caller commits, if it writes at all.
func (db *DB) Begin(ctx context.Context) *Tx {
	return &Tx{DB: db, Clock: db.Clock(), Context: ctx, cells: make(map[store.Key]*cell, 8)}
}

// BeginList begins an attempt that reads many unrelated records.
func (db *DB) BeginList(ctx context.Context) *Tx {
	t := db.Begin(ctx)
	t.SkipDamaged = true
	return t
}

// Run decides and commits, again and again until no other commit comes between.
func (db *DB) Run(ctx context.Context, decide func(*Tx) error) error {
	start := time.Now()
	for attempt := 0; attempt == 0 || time.Since(start) < longestContest; attempt++ {
		t := db.Begin(ctx)
		refused := decide(t)
		if refused != nil {
			t.writes, t.guarded = t.writes[:t.kept], nil
		}
		if err := t.Commit(); !errors.Is(err, store.ErrConflict) {
			return cmp.Or(err, refused)
		}
		if err := afterConflict.Wait(ctx, attempt); err != nil {
			return err
		}
	}
	return refusal.New(refusal.Unavailable, "too many requests are changing the same fact or claw; try again shortly").After(time.Second)
}

// Transact is Run for an operation that has an answer.
func Transact[T any](ctx context.Context, db *DB, decide func(*Tx) (T, error)) (answer T, err error) {
	err = db.Run(ctx, func(t *Tx) (err error) {
		answer, err = decide(t)
		return err
	})
	if err != nil {
		return *new(T), err
	}
	return answer, nil
}

// Fetch reads in one round trip those of the records that it has not read.
func (t *Tx) Fetch(wanted ...store.Key) {
	var missing []store.Key
	for i, key := range wanted {
		if t.cells[key] == nil {
			t.cells[key] = new(cell)
			missing = append(slices.Grow(missing, len(wanted)-i), key)
		}
	}
	if len(missing) > 0 && t.Err == nil {
		var records []store.Record
		records, t.Err = t.Store.Get(t.Context, missing...)
		for i, record := range records {
			t.cells[missing[i]].Record = record
		}
	}

}

// Load returns a record, or nil if there is none. Within an attempt it is always the same pointer.
func Load[T any](t *Tx, key store.Key) *T {
	if t.cells[key] == nil {
		t.Fetch(key)
	}
	c := t.cells[key]
	if c.value == nil && c.Value != nil {
		value, err := Decode[T](key, c.Value)
		if err != nil {
			t.damageLog.Do(func() { t.config.Log.ErrorContext(t.Context, "a record is damaged", "error", err) })
			if !t.SkipDamaged {
				t.Err = err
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

// IsDamaged reports whether an error is about a record that cannot be decoded.
func IsDamaged(err error) bool {
	_, is := errors.AsType[damaged](err)
	return is
}

// Decode returns the zero value for an absent record.
func Decode[T any](key store.Key, data []byte) (*T, error) {
	value := new(T)
	if data == nil {
		return value, nil
	}
	if err := cbor.Unmarshal(data, value); err != nil {
		return nil, damaged{refusal.New(refusal.Internal, "the stored record %s is damaged (%v); an admin can delete its fact, or restore a backup", key, err)}
	}
	return value, nil
}

// Recall gives the attempt a record that never changes and that the caller has kept, so that it is not read.
func (t *Tx) Recall(key store.Key, value any) { t.cells[key] = &cell{value: value} }

// KnownAbsent spares the reading of records that cannot exist: their id is new and random, or the commit is conditional on a record that comes with them.
func (t *Tx) KnownAbsent(absent ...store.Key) {
	for _, key := range absent {
		if t.cells[key] == nil {
			t.cells[key] = &cell{unseen: true}
		}
	}
}
