package store_test

import (
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"factbus/shared/store"
	"factbus/shared/store/pebblestore"
)

func TestNoNameLeadsOutOfASpace(t *testing.T) {
	whole, err := pebblestore.OpenOn(vfs.NewMem(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer whole.Close()
	spaces, names := []string{"", "a", "b"}, []string{"x", "x\x1f", "x\x1fa", "x\x1fa\x1fb", "x\x1f\x1fa"}
	in := func(space string) store.Store {
		return store.InSpace(whole, space, func(store.Key) bool { return false })
	}
	for _, space := range spaces {
		for _, name := range names {
			write := store.Write{Key: store.Key(name), Value: []byte(space + "."), Entries: []store.Entry{{Partition: name, Sort: space + "."}}}
			if err := in(space).Commit(t.Context(), write); err != nil {
				t.Fatalf("%q in %q: %v", name, space, err)
			}
		}
	}
	for _, space := range spaces {
		for _, name := range names {
			records, _ := in(space).Get(t.Context(), store.Key(name))
			hits, _ := in(space).Scan(t.Context(), store.Range{Partition: name}, 10)
			if string(records[0].Value) != space+"." || len(hits) != 1 || hits[0] != (store.Hit{Key: store.Key(name), Sort: space + "."}) {
				t.Errorf("%q in %q is %q, and lists %q", name, space, records[0].Value, hits)
			}
		}
	}
}
