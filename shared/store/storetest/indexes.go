package storetest

import (
	"fmt"
	"slices"
	"strings"

	"factbus/shared/store"
)

// These cases read an index right after a commit, which holds for Pebble and for moto.

func (s subject) lists(r store.Range, limit int, want string) {
	s.Helper()
	hits, err := s.Scan(s.Context(), r, limit)
	var got []string
	for _, hit := range hits {
		got = append(got, string(hit.Key)+"@"+hit.Sort)
	}
	if err != nil || strings.Join(got, " ") != want {
		s.Errorf("%+v lists %v, %v; want %s", r, got, err, want)
	}
}

func scansRanges(s subject) {
	for _, index := range []store.Index{store.Ready, store.Catalog} { // one crowded, one not
		for key, sort := range map[store.Key]string{"a": "1", "b": "10", "c": "2", "d": "3", "e": "名"} {
			s.commit(nil, s.put(key, "x", store.Entry{Index: index, Partition: "p", Sort: sort}))
		}
		s.commit(nil, s.put("other", "x", store.Entry{Index: index, Partition: "p1", Sort: "0"}))
		all := store.Range{Index: index, Partition: "p"}
		backward := store.Range{Index: index, Partition: "p", Descending: true}
		between := func(r store.Range, from, to string) store.Range { r.From, r.To = from, to; return r }
		s.lists(all, 10, "a@1 b@10 c@2 d@3 e@名")
		s.lists(all, 2, "a@1 b@10")
		s.lists(all.Past("1"), 2, "b@10 c@2")
		s.lists(backward, 2, "e@名 d@3")
		s.lists(backward.Past("2"), 10, "b@10 a@1")
		s.lists(between(all, "10", "3"), 10, "b@10 c@2")
		s.lists(between(backward, "10", "3"), 2, "c@2 b@10")
		s.lists(between(all, "3", "3"), 10, "")
		s.lists(between(all, "3", "1"), 10, "")
		s.lists(store.Range{Index: store.Log, Partition: "p"}, 10, "")
	}
}

func movesEntries(s subject) {
	log, ready := store.Range{Index: store.Log, Partition: "p"}, store.Range{Index: store.Ready, Partition: "p"}
	fixed := store.Entry{Index: store.Log, Partition: "p", Sort: "1"}
	for _, sort := range []string{"5", "7", "7", "5"} {
		s.commit(nil, s.put("a", "x", fixed, store.Entry{Index: store.Ready, Partition: "p", Sort: sort}))
		s.lists(ready, 10, "a@"+sort)
	}
	s.commit(nil, s.put("a", "x", fixed))
	s.lists(ready, 10, "")
	s.lists(log, 10, "a@1")
	s.commit(nil, store.Write{Key: "a", Expect: store.AnyVersion})
	s.lists(log, 10, "")
}

func walks(s subject) {
	var writes []store.Write
	var want []string
	for i := range 90 {
		sort := fmt.Sprintf("%03d", i)
		entry := store.Entry{Index: store.ByType, Partition: fmt.Sprint(i * i % 7), Sort: sort}
		writes, want = append(writes, store.Write{Key: store.Key(sort), Value: []byte("x"), Entries: []store.Entry{entry}}), append(want, sort)
	}
	s.commit(nil, writes...)
	for _, descending := range []bool{false, true} {
		var ranges []store.Range
		for partition := range 7 {
			ranges = append(ranges, store.Range{Index: store.ByType, Partition: fmt.Sprint(partition), Descending: descending})
		}
		var got []string
		for hits, err := range store.Walk(s.Context(), s, 2, ranges...) {
			if err != nil {
				s.Fatal(err)
			}
			for _, hit := range hits {
				got = append(got, hit.Sort)
			}
		}
		if !slices.Equal(got, want) {
			s.Errorf("the walk gave %v, want %v", got, want)
		}
		slices.Reverse(want)
	}
}

func defersCommits(s subject) {
	for i := range 20 {
		write := s.put("a", "x", store.Entry{Index: store.Ready, Partition: "p", Sort: fmt.Sprint(i % 3)})
		if err := s.Stage(s.Context(), write); err != nil {
			s.Fatal(err)
		}
	}
	s.commit(nil)
	s.lists(store.Range{Index: store.Ready, Partition: "p"}, 10, "a@1")
}
