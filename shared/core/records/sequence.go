package records

import (
	"cmp"
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// NextSequence is the time in microseconds, pushed on where needed to rise. It needs no counter that every publish would touch.
func (db *DB) NextSequence(now rules.Time) int64 {
	for {
		last := db.sequence.Load()
		if next := max(last+1, int64(now)); db.sequence.CompareAndSwap(last, next) {
			return next
		}
	}
}

// resumeSequence keeps the numbers rising even if the clock was set back while the bus was down.
func (db *DB) resumeSequence(ctx context.Context) error {
	spaces, err := db.Spaces(ctx)
	for _, s := range append(spaces, new(rules.Space)) {
		newest, scanErr := db.In(s.ID).Store.Scan(ctx, store.Range{Index: store.Log, Partition: AllFacts, Descending: true}, 1)
		if err = cmp.Or(err, scanErr); len(newest) > 0 {
			db.sequence.Store(max(db.sequence.Load(), NumberOf(newest[0].Sort)))
		}
	}
	return err
}
