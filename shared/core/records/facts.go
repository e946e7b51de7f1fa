package records

import (
	"cmp"
	"slices"
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

// This file reads and writes a fact's records within an attempt.

// NoSuchFact is the refusal for an id that names no fact.
func NoSuchFact(id string) error {
	return refusal.New(refusal.NotFound, "there is no fact %.64q; check the id, or find the fact with a query", id)
}

// Head returns nil if there is none.
func (t *Tx) Head(id string) *rules.Head {
	key := Heads.Key(id)
	h := Load[rules.Head](t, key)
	if c := t.cells[key]; h != nil && c.saved == nil {
		c.saved = new(*h)
		c.read = c.saved
	}
	return h
}

// Heads returns a head for each id, nil where there is none.
func (t *Tx) Heads(ids []string) []*rules.Head {
	t.Fetch(KeysOf(Heads, ids)...)
	found := make([]*rules.Head, len(ids))
	for i, id := range ids {
		found[i] = t.Head(id)
	}
	return found
}

// Existing returns the heads of those facts that are still kept, each once.
func (t *Tx) Existing(ids []string) (found []*rules.Head) {
	for _, h := range t.Heads(ids) {
		if h != nil && !slices.Contains(found, h) {
			found = append(found, h)
		}
	}
	return found
}

// KeysOf returns the key of each id in a family.
func KeysOf(f Family, ids []string) []store.Key {
	found := make([]store.Key, len(ids))
	for i, id := range ids {
		found[i] = f.Key(id)
	}
	return found
}

// RestKeys are the records that make a head a whole fact.
func RestKeys(h *rules.Head) []store.Key {
	if h.Voted {
		return []store.Key{Bodies.Key(h.ID), Ballots.Key(h.ID)}
	}
	return []store.Key{Bodies.Key(h.ID)}
}

// Whole adds the rest to a head, which may be an earlier one. It reports false if the fact has no body.
func (t *Tx) Whole(h *rules.Head) (f rules.Fact, ok bool) {
	t.Fetch(RestKeys(h)...)
	f = rules.Fact{Head: h, Body: Load[rules.Body](t, Bodies.Key(h.ID))}
	if h.Voted {
		if votes := Load[rules.Votes](t, Ballots.Key(h.ID)); votes != nil {
			f.Votes = *votes
		}
	}
	return f, f.Body != nil
}

// Fact reads a fact whole.
func (t *Tx) Fact(id string) (f rules.Fact, ok bool) {
	t.Fetch(Heads.Key(id), Bodies.Key(id))
	h := t.Head(id)
	if h == nil {
		return rules.Fact{}, false
	}
	if f, ok = t.Whole(h); !ok && t.Err == nil && t.cells[Bodies.Key(id)].Version == 0 {
		t.Err = store.ErrConflict // the two reads fell on either side of a commit
	}
	return f, ok
}

// noHead stands for a fact before it was accepted. It is never changed.
var noHead = new(rules.Head)

// SaveHead stages a head with all that must change together with it: the slots of those who gain or lose it,
// the limits that count it, its attempts, and the listing of its queue.
func (t *Tx) SaveHead(h *rules.Head) { t.SaveHeadUntil(h, t.nextCheck(h)) }

// SaveHeadUntil is SaveHead, with the time at which the sweeper next looks.
func (t *Tx) SaveHeadUntil(h *rules.Head, look rules.Time) {
	key := Heads.Key(h.ID)
	before := cmp.Or(t.cells[key].saved, noHead)
	for _, claw := range rules.SlotsTouched(before, h) {
		if s := t.Slots(claw); s != nil {
			s.Follow(claw, before, h, t.Now)
			t.Put(Slots.Key(claw), s)
		}
	}
	if before.Counted && (h.State != protocol.Claimed || h.Mark() != before.Mark()) {
		h.Counted = h.State == protocol.Claimed
		t.followLimits(h)
	}
	if h.Ending != "" {
		t.PutAttempts(h, t.PastAttempts(h).With(h, t.Claw(h.Holder)))
	}
	if h.State == protocol.Published && (before.State != protocol.Published || before.QueueID != h.QueueID) {
		t.openQueue(h)
	}
	t.noteForWebhook(before, h)
	h.NextCheckAt = look
	t.cells[key].saved = new(*h)
	w := t.put(key, h, headEntries(h)...)
	w.Tally, w.before, w.after = HeadTally(h), before, t.cells[key].saved
	if read := t.cells[key].read; read != nil {
		w.Note = &step{read, w.after}
	}
	h.Ending = ""
}

// A step is a head's change, already decoded.
type step struct{ before, after *rules.Head }

// HeadsOf returns a head before and after a change. The caller must not change them.
func HeadsOf(change store.Change) (before, after *rules.Head, err error) {
	if noted, ok := change.Note.(*step); ok {
		return noted.before, noted.after, nil
	}
	if before, err = Decode[rules.Head](change.Key, change.Old); err != nil {
		return nil, nil, err
	}
	after, err = Decode[rules.Head](change.Key, change.New)
	return before, after, err
}

// PastAttempts returns a task's last attempts that did not resolve it.
func (t *Tx) PastAttempts(h *rules.Head) rules.Attempts {
	if !h.HasPastAttempts {
		return nil
	}
	return *cmp.Or(Load[rules.Attempts](t, Attempts.Key(h.ID)), new(rules.Attempts))
}

// PutAttempts stages them. Save the head afterwards.
func (t *Tx) PutAttempts(h *rules.Head, attempts rules.Attempts) {
	t.KnownAbsent(Attempts.Key(h.ID))
	t.Put(Attempts.Key(h.ID), &attempts)
	h.HasPastAttempts = true
}

const firstCheck = 5 * time.Minute

// nextCheck keeps a look that is merely early, since moving an index entry costs two write units and most tasks end before it.
func (t *Tx) nextCheck(h *rules.Head) rules.Time {
	next := cmp.Or(h.Deadline(t.Clock), Never)
	switch {
	case h.NeedsPropagation(): // the feed normally sees to it first
		next = t.Now.Add(time.Second + t.SettlingTime())
	case h.StoppingSince != 0: // likewise
		next = min(next, t.Now.Add(time.Second+t.SettlingTime()))
	case h.State.Ended():
		return 0
	case h.NextCheckAt == 0 && h.State == protocol.Published: // early enough to serve for its claim too
		next = min(next, t.Now.Add(firstCheck))
	}
	if t.Now < h.NextCheckAt && h.NextCheckAt < next {
		return h.NextCheckAt
	}
	return next
}

// SettlingTime is how long after a commit its index entries can be counted on.
func (db *DB) SettlingTime() time.Duration { return 5 * db.Store.Traits().IndexLag }

// Insert stages a new fact.
func (t *Tx) Insert(f rules.Fact) {
	t.KnownAbsent(Heads.Key(f.ID), Bodies.Key(f.ID))
	t.Put(Bodies.Key(f.ID), f.Body)
	c := t.cells[Heads.Key(f.ID)]
	c.value, c.read, c.saved = f.Head, noHead, noHead
	t.OpenType(f.Type)
	t.eachBlob(f.Body, func(b *rules.Blob) { b.Facts++ })
	t.SaveHead(f.Head)
	t.NoteSubtask(f.Head)
}

// partsOf returns the records that go when their fact does.
func partsOf(h *rules.Head) []store.Key {
	parts := RestKeys(h)
	if h.HasPastAttempts {
		parts = append(parts, Attempts.Key(h.ID))
	}
	return parts
}

// RemoveFact stages the deletion of a fact that has no links.
func (t *Tx) RemoveFact(h *rules.Head) {
	if h.HasFiles {
		t.eachBlob(Load[rules.Body](t, Bodies.Key(h.ID)), func(b *rules.Blob) { b.Forget(t.Now) })
	}
	for _, key := range append(partsOf(h), Heads.Key(h.ID)) {
		t.Remove(key)
	}
	if h.Subject != "" {
		if latest := Load[string](t, Subjects.Key(h.Subject)); latest != nil && *latest == h.ID {
			t.Remove(Subjects.Key(h.Subject))
		}
	}
}

// Results returns those of a fact's results that are still kept, by id.
func (t *Tx) Results(h *rules.Head) map[string]rules.Fact {
	ids, kept := h.ResultIDs(), map[string]rules.Fact{}
	t.Fetch(append(KeysOf(Heads, ids), KeysOf(Bodies, ids)...)...)
	for _, id := range ids {
		if result, ok := t.Fact(id); ok {
			kept[id] = result
		}
	}
	return kept
}
