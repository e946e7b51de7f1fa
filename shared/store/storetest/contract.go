// Package storetest holds every store to one contract, and wraps a store to make it misbehave as DynamoDB can.
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"factbus/shared/store"
)

// Run checks a store. open returns an empty one.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for name, check := range map[string]func(subject){
		"get returns records in the order asked":   getsInOrder,
		"a commit needs the versions that it read": checksVersions,
		"a guard is checked, and changes nothing":  guards,
		"a commit is all or nothing":               isAtomic,
		"a record made again has a new version":    neverReusesVersions,
		"racing commits lose no update":            losesNoUpdate,
		"the largest commit and get fit":           takesTheLimits,
		"deferred commits build on each other":     defersCommits,
		"a scan keeps to its range and order":      scansRanges,
		"entries follow their record":              movesEntries,
		"a walk merges partitions":                 walks,
		"the feed shows commits, and only those":   feedsChanges,
	} {
		t.Run(name, func(t *testing.T) { check(subject{t, open(t)}) })
	}
}

type subject struct {
	*testing.T
	store.Store
}

func (s subject) get(key store.Key) store.Record {
	s.Helper()
	records, err := s.Get(s.Context(), key)
	if err != nil {
		s.Fatal(err)
	}
	return records[0]
}

// put is a write over whatever the record is now.
func (s subject) put(key store.Key, value string, entries ...store.Entry) store.Write {
	return store.Write{Key: key, Expect: s.get(key).Version, Value: []byte(value), Entries: entries}
}

func (s subject) commit(want error, writes ...store.Write) {
	s.Helper()
	if err := s.Commit(s.Context(), writes...); !errors.Is(err, want) {
		s.Fatalf("commit gave %v, want %v", err, want)
	}
}

func (s subject) holds(key store.Key, want string) {
	s.Helper()
	if got := s.get(key); string(got.Value) != want || (got.Version == 0) != (want == "") {
		s.Errorf("%s is %q at version %d, want %q", key, got.Value, got.Version, want)
	}
}

func getsInOrder(s subject) {
	s.commit(nil, s.put("a", "1"), s.put("名/b", "\x00\xff"))
	records, err := s.Get(s.Context(), "名/b", "absent", "a", "a")
	var got []string
	for _, r := range records {
		got = append(got, string(r.Value))
	}
	if want := []string{"\x00\xff", "", "1", "1"}; err != nil || !slices.Equal(got, want) {
		s.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func checksVersions(s subject) {
	create := s.put("a", "1")
	s.commit(nil, create)
	s.commit(store.ErrConflict, create)
	update := s.put("a", "2")
	s.commit(nil, update)
	s.commit(store.ErrConflict, update)
	s.commit(store.ErrConflict, store.Write{Key: "a", Expect: update.Expect})
	s.commit(store.ErrConflict, store.Write{Key: "a"})
	s.holds("a", "2")
	s.commit(nil, store.Write{Key: "a", Expect: store.AnyVersion})
	s.commit(nil, store.Write{Key: "a", Expect: update.Expect})
	s.commit(store.ErrConflict, update)
	s.commit(nil)
	s.holds("a", "")
}

func guards(s subject) {
	guard := func(key store.Key) store.Write { return store.Write{Key: key, Expect: s.get(key).Version, Guard: true} }
	s.commit(nil, s.put("parent", "1"))
	present, absent := guard("parent"), guard("other")
	s.commit(nil, s.put("child", "1"), present, absent)
	s.commit(nil, s.put("child", "2"), present) // so its version has not moved
	s.holds("parent", "1")
	s.holds("other", "")

	s.commit(nil, s.put("parent", "2"), s.put("other", "1"))
	s.commit(store.ErrConflict, s.put("child", "3"), present)
	s.commit(store.ErrConflict, s.put("child", "3"), absent)
	present = guard("parent")
	s.commit(nil, store.Write{Key: "parent", Expect: store.AnyVersion})
	s.commit(store.ErrConflict, s.put("child", "3"), present)
	s.commit(store.ErrConflict, present)
	s.holds("child", "2")
}

func isAtomic(s subject) {
	stale := s.put("b", "stale")
	s.commit(nil, s.put("b", "1"), s.put("c", "1"))
	s.commit(store.ErrConflict, s.put("a", "new"), stale, store.Write{Key: "c", Expect: store.AnyVersion})
	s.holds("a", "")
	s.holds("b", "1")
	s.holds("c", "1")
}

func neverReusesVersions(s subject) {
	s.commit(nil, s.put("a", "first"))
	stale := s.put("a", "stale")
	s.commit(nil, store.Write{Key: "a", Expect: stale.Expect})
	s.commit(nil, s.put("a", "second"))
	s.commit(store.ErrConflict, stale)
}

func losesNoUpdate(s subject) {
	const writers, each = 6, 5
	var racing sync.WaitGroup
	for i := range writers {
		racing.Go(func() {
			for done := 0; done < each; {
				counter := s.get("counter")
				n, _ := strconv.Atoi(string(counter.Value))
				writes := []store.Write{{Key: "counter", Expect: counter.Version, Value: []byte(strconv.Itoa(n + 1))}}
				if i%2 == 0 { // DynamoDB takes one write and several by different calls
					writes = append(writes, s.put(store.Key(strconv.Itoa(i)), "x"))
				}
				if err := s.Commit(s.Context(), writes...); err == nil {
					done++
				} else if !errors.Is(err, store.ErrConflict) {
					s.Error(err)
					return
				}
			}
		})
	}
	racing.Wait()
	s.holds("counter", strconv.Itoa(writers*each))
}

func takesTheLimits(s subject) {
	var writes []store.Write
	var keys []store.Key
	for i := range 250 {
		keys = append(keys, store.Key(strconv.Itoa(i)))
	}
	for i, key := range keys[:store.MaxWrites] {
		writes = append(writes, store.Write{Key: key, Value: bytes.Repeat([]byte{byte(i)}, 1+(120<<10)/(i*i+1))})
	}
	s.commit(nil, writes...)
	records, err := s.Get(s.Context(), keys...)
	if err != nil {
		s.Fatal(err)
	}
	for i, r := range records {
		if i < len(writes) && !bytes.Equal(r.Value, writes[i].Value) || i >= len(writes) && r.Version != 0 {
			s.Errorf("record %d came back wrong", i)
		}
	}
}

func feedsChanges(s subject) {
	s.commit(nil, s.put("before", "x"))
	feed, err := s.Changes(s.Context())
	if err != nil {
		s.Fatal(err)
	}
	stale := s.put("a", "stale")
	s.commit(nil, s.put("a", "1\xff"))
	s.commit(store.ErrConflict, s.put("b", "never"), stale)
	s.commit(nil, s.put("a", "2"))
	s.commit(nil, store.Write{Key: "a", Expect: store.AnyVersion})
	want := []string{`a "" "1\xff"`, `a "1\xff" "2"`, `a "2" ""`}
	var got []string
	for timeout := time.After(30 * time.Second); len(got) < len(want); {
		select {
		case changes := <-feed:
			for _, c := range changes {
				got = append(got, fmt.Sprintf("%s %q %q", c.Key, c.Old, c.New))
			}
		case <-timeout:
			s.Fatalf("the feed showed only %v", got)
		}
	}
	if !slices.Equal(got, want) {
		s.Errorf("the feed showed %v, want %v", got, want)
	}
}
