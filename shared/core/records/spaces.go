package records

import (
	"context"
	"slices"
	"sync/atomic"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// space is what a process keeps of one space's records.
type space struct {
	Secret []byte // signs the facts

	id     string
	wokeAt atomic.Int64 // as its wake last said
}

// Space is the id of the DB's space, which is "" for the default one.
func (db *DB) Space() string { return db.id }

// In returns the records of another space. Keep the result for as long as that is used.
func (db *DB) In(id string) *DB {
	s := db.defaultSpace
	if id != "" {
		s = &space{id: id, Secret: rules.SecretOfSpace(s.Secret, id)}
	}
	return &DB{db.process, s, db.whole, store.InSpace(db.whole, id, isShared)}
}

// Spaces lists the spaces by name, less the default one.
func (db *DB) Spaces(ctx context.Context) (spaces []*rules.Space, err error) {
	err = Visit(ctx, db.In(""), Spaces, func(_ string, s *rules.Space) error {
		spaces = append(spaces, s)
		return nil
	}, Catalog(Spaces))
	return spaces, err
}

// SpaceNamed returns nil if there is none.
func (t *Tx) SpaceNamed(name string) *rules.Space { return Load[rules.Space](t, Spaces.Key(name)) }

// SaveSpace stages a space that SpaceNamed has looked for.
func (t *Tx) SaveSpace(s *rules.Space) { t.Put(Spaces.Key(s.Name), s, listed(Spaces, s.Name)) }

// BySpace sorts the feed's changes by their space, and gives each the key that it has there. That of an API key goes to the space which it opens.
func BySpace(changes []store.Change) map[string][]store.Change {
	spaceOf := func(c store.Change) (string, store.Key) {
		if _, isKey := Keys.ID(c.Key); isKey {
			if key, err := Decode[rules.Key](c.Key, c.Old); err == nil {
				return key.SpaceID, c.Key
			}
		}
		return store.SpaceOf(c.Key)
	}
	if !slices.ContainsFunc(changes, func(c store.Change) bool { space, _ := spaceOf(c); return space != "" }) {
		return map[string][]store.Change{"": changes}
	}
	sorted := map[string][]store.Change{}
	for _, c := range changes {
		var space string
		space, c.Key = spaceOf(c)
		sorted[space] = append(sorted[space], c)
	}
	return sorted
}
