package records

import (
	"cmp"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"factbus/shared/core/rules"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

type write struct {
	store.Write
	value any  // not yet encoded, since a later put may replace it
	early bool // it does no harm alone, and may be committed ahead of the rest

	before, after *rules.Head // of a head: the step that this write takes
}

// Put stages a record that was loaded, or is known to be absent.
func (t *Tx) Put(key store.Key, value any, entries ...store.Entry) { t.put(key, value, entries...) }

func (t *Tx) put(key store.Key, value any, entries ...store.Entry) *write {
	c := t.cells[key]
	if c.value = value; t.writes == nil {
		t.writes = make([]write, 0, 6) // enough for most operations
	}
	t.writes = append(t.writes, write{Write: store.Write{Key: key, Expect: c.Version, Unseen: c.unseen, Entries: entries}, value: value})
	return &t.writes[len(t.writes)-1]
}

// Remove stages a delete. It is conditional only if the record was read.
func (t *Tx) Remove(key store.Key) {
	expect := store.AnyVersion
	if c := t.cells[key]; c != nil {
		expect, c.value, c.Value = c.Version, nil, nil
	}
	t.writes = append(t.writes, write{Write: store.Write{Key: key, Expect: expect}})
}

// Guard makes the commit depend on a record that was read, whether or not it is written.
func (t *Tx) Guard(key store.Key) {
	if !slices.Contains(t.guarded, key) {
		t.guarded = append(t.guarded, key)
	}
}

// Keep makes what is staged so far stand, even if the operation goes on to be refused.
func (t *Tx) Keep() {
	for t.kept < len(t.writes) {
		t.encode(&t.writes[t.kept])
		t.kept++
	}
}

func (t *Tx) encode(w *write) store.Write {
	if w.value != nil && w.Value == nil {
		var err error
		w.Value, err = cbor.Marshal(w.value)
		t.Err = cmp.Or(t.Err, err)
	}
	return w.Write
}

// Commit writes what is staged, or returns store.ErrConflict if a record that it writes or guards has changed since it was read.
// With nothing staged, it waits until what was read is durable.
func (t *Tx) Commit() error {
	if t.Err != nil {
		return t.Err
	}
	if len(t.writes) > 0 && t.DB.Clock().Now.Sub(t.Now) > LongestAttempt {
		return store.ErrConflict
	}
	var early []store.Write
	rest := make([]store.Write, 0, len(t.writes))
	for i, w := range t.writes {
		switch {
		case slices.ContainsFunc(t.writes[i+1:], func(later write) bool { return later.Key == w.Key }):
		case w.early:
			early = append(early, t.encode(&w))
		default:
			rest = append(rest, t.encode(&w))
		}
	}
	for _, key := range t.guarded {
		if len(rest) > 0 && !slices.ContainsFunc(rest, func(w store.Write) bool { return w.Key == key }) {
			rest = append(rest, store.Write{Key: key, Expect: t.cells[key].Version, Guard: true})
		}
	}
	if t.Err == nil && (slices.ContainsFunc(rest, setsDeadline) || slices.ContainsFunc(early, setsDeadline)) {
		t.Err = t.keepAwake(t.Context, t.Now)
	}
	switch {
	case t.Err != nil:
		return t.Err
	case len(rest) > store.MaxWrites:
		return refusal.New(refusal.TooLarge, "this would change %d records at once, and the limit is %d; send fewer result_facts or files, or fewer in their after lists",
			len(rest), store.MaxWrites)
	case len(early)+len(rest) <= store.MaxWrites:
		rest = append(rest, early...)
	default:
		for some := range slices.Chunk(early, store.MaxWrites) {
			if err := t.Store.Commit(t.Context, some...); err != nil {
				return err
			}
		}
	}
	if err := t.Store.Commit(t.Context, rest...); err != nil {
		return err
	}
	for _, w := range t.writes {
		if w.after != nil && !t.Quiet && t.config.Moved != nil {
			t.config.Moved(t.Context, t.id, w.before, w.after)
		}
	}
	return nil
}
