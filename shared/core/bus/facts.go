package bus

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

func noSuchFact(id string) error {
	return refusal.New(refusal.NotFound, "there is no fact %.64q; check the id, or find the fact with a query", id)
}

func (t *tx) head(id string) *rules.Head {
	key := heads.key(id)
	h := load[rules.Head](t, key)
	if c := t.cells[key]; h != nil && c.saved == nil {
		c.saved = new(*h)
	}
	return h
}

// heads returns a head for each id, nil where there is none.
func (t *tx) heads(ids []string) []*rules.Head {
	t.fetch(keysOf(heads, ids)...)
	found := make([]*rules.Head, len(ids))
	for i, id := range ids {
		found[i] = t.head(id)
	}
	return found
}

// existing returns the heads of those facts that are still kept, each once.
func (t *tx) existing(ids []string) (found []*rules.Head) {
	for _, h := range t.heads(ids) {
		if h != nil && !slices.Contains(found, h) {
			found = append(found, h)
		}
	}
	return found
}

func keysOf(f family, ids []string) []store.Key {
	found := make([]store.Key, len(ids))
	for i, id := range ids {
		found[i] = f.key(id)
	}
	return found
}

// restKeys are the records that make a head a whole fact.
func restKeys(h *rules.Head) []store.Key {
	if h.Voted {
		return []store.Key{bodies.key(h.ID), ballots.key(h.ID)}
	}
	return []store.Key{bodies.key(h.ID)}
}

// whole adds the rest to a head, which may be an earlier one. It reports false if the fact has no body.
func (t *tx) whole(h *rules.Head) (f rules.Fact, ok bool) {
	t.fetch(restKeys(h)...)
	f = rules.Fact{Head: h, Body: load[rules.Body](t, bodies.key(h.ID))}
	if h.Voted {
		if votes := load[rules.Votes](t, ballots.key(h.ID)); votes != nil {
			f.Votes = *votes
		}
	}
	return f, f.Body != nil
}

// fact reads a fact whole.
func (t *tx) fact(id string) (f rules.Fact, ok bool) {
	t.fetch(heads.key(id), bodies.key(id))
	h := t.head(id)
	if h == nil {
		return rules.Fact{}, false
	}
	if f, ok = t.whole(h); !ok && t.err == nil && t.cells[bodies.key(id)].Version == 0 {
		t.err = store.ErrConflict // the two reads fell on either side of a commit
	}
	return f, ok
}

// saveHead stages a head with all that must change together with it: the slots of those who gain or lose it, and its queue.
func (t *tx) saveHead(h *rules.Head) { t.saveHeadUntil(h, t.nextCheck(h)) }

// saveHeadUntil is saveHead, with the time at which the sweeper next looks.
func (t *tx) saveHeadUntil(h *rules.Head, look rules.Time) {
	key := heads.key(h.ID)
	before := cmp.Or(t.cells[key].saved, new(rules.Head))
	for _, claw := range rules.SlotsTouched(before, h) {
		if s := t.slots(claw); s != nil {
			s.Follow(claw, before, h, t.Now)
			t.put(slots.key(claw), s)
		}
	}
	if h.State == protocol.Published && before.State != protocol.Published {
		t.openQueue(h)
	}
	h.NextCheckAt = look
	t.cells[key].saved = new(*h)
	w := t.put(key, h, headEntries(h)...)
	w.Tally, w.before, w.after = headTally(h), before, t.cells[key].saved
}

const firstCheck = 5 * time.Minute

// nextCheck keeps a look that is merely early, since moving an index entry costs two write units and most tasks end before it.
func (t *tx) nextCheck(h *rules.Head) rules.Time {
	next := cmp.Or(h.Deadline(t.Clock), never)
	switch {
	case h.NeedsPropagation(): // the feed normally sees to it first
		next = t.Now.Add(time.Second + t.settlingTime())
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

// settlingTime is how long after a commit its index entries can be counted on.
func (b *Bus) settlingTime() time.Duration { return 5 * b.store.Traits().IndexLag }
