package records

import (
	"cmp"
	"context"
	"slices"
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Each space has deadlines of its own, and the sweeper looks only at the spaces that are awake. So an idle one costs nothing.
//
// A space is awake for a tenure from the time in its wake. A commit that sets a deadline first makes sure that the tenure will outlast it.
// Once a tenure has run out, the sweeper moves the wake to the space's next deadline. The default space is always awake.

const awakeTenure = 5 * time.Minute

type wake struct {
	At rules.Time `cbor:"1,keyasint"`
	// Deleted says that the space's records are to be removed. A request that was under way may write for a moment after At.
	Deleted bool `cbor:"2,keyasint,omitempty"`
}

// deletedSpaces is the catalog of the wakes that are Deleted.
const deletedSpaces = wakes + "deleted"

func (t *Tx) saveWake(id string, w wake) {
	partition := wakes
	if w.Deleted {
		partition = deletedSpaces
	}
	t.Put(wakes.Key(id), &w, listed(partition, SortKey(w.At, id)))
}

func setsDeadline(w store.Write) bool {
	return slices.ContainsFunc(w.Entries, func(e store.Entry) bool { return e.Index == store.Due })
}

func (db *DB) keepAwake(ctx context.Context, now rules.Time) error {
	lasts := func(at rules.Time) bool { return at <= now && at.Add(awakeTenure) > now.Add(tenureMargin) }
	if db.id == "" || lasts(rules.Time(db.wokeAt.Load())) {
		return nil
	}
	at, err := Transact(ctx, db.Unsynced(), func(t *Tx) (rules.Time, error) { // the commit that follows syncs it
		w := Load[wake](t, wakes.Key(db.id))
		if w != nil && (w.Deleted || lasts(w.At)) {
			return w.At, nil
		}
		t.saveWake(db.id, wake{At: now})
		return now, nil
	})
	db.wokeAt.Store(int64(at))
	return err
}

// Woken is a space that the sweeper has to look at.
type Woken struct {
	Space string
	// Overdue says that its tenure has run out.
	Overdue bool
}

// AwakeSpaces lists those that are, less the default one.
func (db *DB) AwakeSpaces(ctx context.Context) ([]Woken, error) { return db.woken(ctx, wakes) }

// DeletedSpaces lists those whose records may not all be gone.
func (db *DB) DeletedSpaces(ctx context.Context) ([]Woken, error) {
	return db.woken(ctx, deletedSpaces)
}

func (db *DB) woken(ctx context.Context, partition Family) (found []Woken, _ error) {
	now, upToNow := db.Clock().Now, Catalog(partition)
	upToNow.To = SortKey(now+1, "")
	for hits, err := range db.In("").Walk(ctx, PageSize, upToNow) {
		if err != nil {
			return nil, err
		}
		for _, hit := range hits {
			found = append(found, Woken{hit.Sort[NumberWidth:], rules.Time(NumberOf(hit.Sort)).Add(awakeTenure) <= now})
		}
	}
	return found, nil
}

// Sleep moves the wake of a space whose tenure has run out to its next deadline, or to when its oldest ended fact has been kept long enough.
func (db *DB) Sleep(ctx context.Context, keepFacts time.Duration) error {
	return db.Run(ctx, func(t *Tx) error {
		w := Load[wake](t, wakes.Key(db.id))
		if w == nil || w.Deleted || w.At.Add(awakeTenure) > t.Now {
			return nil
		}
		next := Never
		for partition, after := range map[string]time.Duration{Deadlines: 0, EndedFacts: keepFacts} {
			first, err := t.Store.Scan(ctx, store.Range{Index: store.Due, Partition: partition, To: SortKey(Never, "")}, 1)
			if t.Err = cmp.Or(t.Err, err); len(first) > 0 {
				next = min(next, rules.Time(NumberOf(first[0].Sort)).Add(after))
			}
		}
		if next == Never {
			t.Remove(wakes.Key(db.id))
		} else {
			t.saveWake(db.id, wake{At: max(next, t.Now)})
		}
		return nil
	})
}

// RemoveSpace stages the end of a space. Its name is free at once, and its records are left to Purge.
func (t *Tx) RemoveSpace(s *rules.Space) {
	t.Fetch(wakes.Key(s.ID))
	t.Remove(Spaces.Key(s.Name))
	t.saveWake(s.ID, wake{At: t.Now, Deleted: true})
}

// ForgetSpace takes a space off the list of DeletedSpaces.
func (db *DB) ForgetSpace(ctx context.Context) error {
	return db.Store.Commit(ctx, store.Write{Key: wakes.Key(db.id), Expect: store.AnyVersion})
}
