package records

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// The catalog of offerings lists each live claw under each of its capabilities, so that finding one does not read the fleet.

func (t *Tx) listOfferings(c *rules.Claw) {
	var offered []string
	if c.State == protocol.Active || c.State == protocol.Degraded {
		offered = slices.Compact(slices.Sorted(slices.Values(c.Filter.CapabilityOffer)))
	}
	if slices.Equal(offered, c.Listed) {
		return
	}
	c.Listed, c.ListedPlaces = offered, max(c.ListedPlaces, len(offered))
	keys := offeringKeys(c)
	t.Fetch(keys...)
	for place, key := range keys {
		var entries []store.Entry // a record that is not needed stays, unlisted, as most functions may not delete
		if place < len(offered) {
			entries = append(entries, listed(offerings, offered[place]+"\t"+c.ID))
		}
		t.put(key, true, entries...).early = true
	}
}

func offeringKeys(c *rules.Claw) []store.Key {
	keys := make([]store.Key, c.ListedPlaces)
	for place := range keys {
		keys[place] = offerings.numbered(c.ID, place)
	}
	return keys
}

// Offerers yields the claws that offer a capability and can work.
func (db *DB) Offerers(ctx context.Context, capability string) iter.Seq2[rules.Candidate, error] {
	return func(yield func(rules.Candidate, error) bool) {
		for hits, err := range db.Walk(ctx, 1, startingWith(offerings, capability+"\t")) {
			ids := make([]string, len(hits))
			for i, hit := range hits {
				_, ids[i], _ = strings.Cut(hit.Sort, "\t")
			}
			t := db.BeginList(ctx)
			found := t.Workers(ids)
			if err = errors.Join(err, t.Err); err != nil {
				yield(rules.Candidate{}, err)
				return
			}
			for _, c := range found {
				if c.Claw.CanWork(t.Clock) && slices.Contains(c.Filter.CapabilityOffer, capability) && !yield(c, nil) {
					return
				}
			}
		}
	}
}

// OfferedAfter returns the next capability, in order, that a claw is listed under, or "" if there is none.
func (db *DB) OfferedAfter(ctx context.Context, capability string) (string, error) {
	hits, err := db.Store.Scan(ctx, Catalog(offerings).Past(startingWith(offerings, capability+"\t").To), 1)
	if len(hits) == 0 {
		return "", err
	}
	next, _, _ := strings.Cut(hits[0].Sort, "\t")
	return next, err
}
