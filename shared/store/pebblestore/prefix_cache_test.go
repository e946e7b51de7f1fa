package pebblestore_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"pgregory.net/rapid"

	"factbus/shared/store"
	"factbus/shared/store/pebblestore"
)

// The start of a queue is mirrored in memory. Whatever fills and drains it, a scan shows what a plain map holds.
func TestAQueueScansAsItsModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, err := pebblestore.OpenOn(vfs.NewMem(), "")
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		queue := store.Range{Index: rapid.SampledFrom([]store.Index{store.Ready, store.Due}).Draw(t, "index"), Partition: "p"}
		model, place := map[string]bool{}, rapid.IntRange(0, 499)
		name := func(place int) string { return fmt.Sprintf("%03d", place) }
		set := func(present bool) func(*rapid.T) {
			return func(t *rapid.T) {
				first := place.Draw(t, "first")
				for i := range rapid.SampledFrom([]int{1, 10, 200}).Draw(t, "count") {
					sort := name((first + i) % 500)
					records, err := s.Get(t.Context(), store.Key(sort))
					if err != nil {
						t.Fatal(err)
					}
					write := store.Write{Key: store.Key(sort), Expect: records[0].Version, Value: []byte("x")}
					if delete(model, sort); present {
						model[sort], write.Entries = true, []store.Entry{{Index: queue.Index, Partition: queue.Partition, Sort: sort}}
					}
					if err := s.Stage(t.Context(), write); err != nil {
						t.Fatal(err)
					}
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"add": set(true), "remove": set(false),
			"scan during a sync": func(t *rapid.T) {
				if _, err := s.Scan(t.Context(), queue, 200); err != nil {
					t.Fatal(err)
				}
			},
			"scan": func(t *rapid.T) {
				r, limit := queue, rapid.SampledFrom([]int{1, 4, 128, 500}).Draw(t, "limit")
				if rapid.Bool().Draw(t, "bounded") {
					r.From, r.To = name(place.Draw(t, "from")), name(place.Draw(t, "to"))
				}
				var want []store.Hit
				for _, sort := range slices.Sorted(maps.Keys(model)) {
					if sort >= r.From && (r.To == "" || sort < r.To) && len(want) < limit {
						want = append(want, store.Hit{Key: store.Key(sort), Sort: sort})
					}
				}
				if err := s.Commit(t.Context()); err != nil {
					t.Fatal(err)
				}
				if got, err := s.Scan(t.Context(), r, limit); err != nil || !slices.Equal(got, want) {
					t.Fatalf("got %v, %v; want %v", got, err, want)
				}
			},
		})
	})
}
