package store

import (
	"context"
	"slices"
	"strings"
)

// spaceMark parts a key or a partition from the space that ends it. So a key still starts with its family.
const spaceMark = "\x1f"

// InSpace returns the part of a store that is one space's. Whatever key or partition it is given, it reaches no other's,
// except for the records that all spaces share. Those, and the records of the default space "", are stored under the keys given.
func InSpace(s Store, space string, isShared func(Key) bool) Store {
	return spaceView{s, space, isShared}
}

// SpaceOf splits a stored key into its space and the key that it has there.
func SpaceOf(stored Key) (space string, key Key) {
	at := strings.LastIndexByte(string(stored), spaceMark[0])
	if at < 0 {
		return "", stored
	}
	return string(stored[at+1:]), stored[:at]
}

type spaceView struct {
	Store
	space    string
	isShared func(Key) bool
}

// place marks a name of the default space too if it holds the mark, or it could pass for another space's.
func (v spaceView) place(name string) string {
	if v.space == "" && !strings.Contains(name, spaceMark) {
		return name
	}
	return name + spaceMark + v.space
}

func (v spaceView) placeKey(key Key) Key {
	if v.space != "" && v.isShared(key) {
		return key
	}
	return Key(v.place(string(key)))
}

func (v spaceView) Get(ctx context.Context, keys ...Key) ([]Record, error) {
	if v.space != "" || slices.ContainsFunc(keys, hasMark) {
		keys = slices.Clone(keys)
		for i, key := range keys {
			keys[i] = v.placeKey(key)
		}
	}
	return v.Store.Get(ctx, keys...)
}

func (v spaceView) Commit(ctx context.Context, writes ...Write) error {
	return v.Store.Commit(ctx, v.placeWrites(writes)...)
}

func (v spaceView) Stage(ctx context.Context, writes ...Write) error {
	return v.Store.Stage(ctx, v.placeWrites(writes)...)
}

func (v spaceView) placeWrites(writes []Write) []Write {
	if v.space == "" && !slices.ContainsFunc(writes, writeHasMark) {
		return writes
	}
	writes = slices.Clone(writes)
	for i := range writes {
		if w := &writes[i]; !v.isShared(w.Key) {
			w.Key, w.Entries = Key(v.place(string(w.Key))), slices.Clone(w.Entries)
			for j, e := range w.Entries {
				w.Entries[j].Partition = v.place(e.Partition)
			}
		}
	}
	return writes
}

func (v spaceView) Scan(ctx context.Context, r Range, limit int) ([]Hit, error) {
	r.Partition = v.place(r.Partition)
	hits, err := v.Store.Scan(ctx, r, limit)
	for i, hit := range hits {
		_, hits[i].Key = SpaceOf(hit.Key)
	}
	return hits, err
}

func hasMark(key Key) bool { return strings.Contains(string(key), spaceMark) }

func writeHasMark(w Write) bool {
	return hasMark(w.Key) || slices.ContainsFunc(w.Entries, func(e Entry) bool { return strings.Contains(e.Partition, spaceMark) })
}
