package pebblestore

import (
	"slices"
	"strings"
	"sync"

	"factbus/shared/store"
)

const mostPrefixes = 20_000

// prefixSize is how many of a partition's first entries are kept in memory. A catalog is mostly read whole.
var prefixSize = [store.IndexCount]int{store.Ready: 128, store.Due: 128, store.Catalog: 16_384}

// prefixCache mirrors the start of each queue that is read. In Pebble a queue begins with
// the tombstones of all that has left it lately, and every reader would step over them.
type prefixCache struct {
	mu sync.Mutex // held across a read from the disk, so that no change falls between that and the mirror
	of map[partition]*cachedPrefix
}

type partition struct {
	index store.Index
	name  string
}

// A cachedPrefix holds every entry of its partition that sorts before end.
type cachedPrefix struct {
	hits []store.Hit
	end  string
}

func (f *cachedPrefix) place(sort string) (at int, found bool) {
	return slices.BinarySearchFunc(f.hits, sort, func(hit store.Hit, sort string) int { return strings.Compare(hit.Sort, sort) })
}

// scan reads what it can of an ascending range from memory, and returns the rest of the range.
func (fs *prefixCache) scan(r store.Range, limit int, disk func(store.Range, int) ([]store.Hit, error)) (hits []store.Hit, rest store.Range, err error) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.open(partition{r.Index, r.Partition})
	from, _ := f.place(r.From)
	if room := prefixSize[r.Index] - len(f.hits); room > 0 && len(f.hits)-from < limit && f.end < r.To {
		more, err := disk(store.Range{Index: r.Index, Partition: r.Partition, From: f.end, To: aboveAllText}, room+1)
		if err != nil {
			return nil, r, err
		}
		f.hits, f.end = append(f.hits, more...), aboveAllText
		f.trim(prefixSize[r.Index])
		from, _ = f.place(r.From)
	}
	to, _ := f.place(r.To)
	r.From = max(r.From, f.end)
	return slices.Clone(f.hits[from:min(to, from+limit)]), r, nil
}

func (fs *prefixCache) open(p partition) *cachedPrefix {
	if fs.of[p] == nil {
		if fs.of == nil || len(fs.of) == mostPrefixes {
			fs.of = map[partition]*cachedPrefix{}
		}
		fs.of[p] = new(cachedPrefix)
	}
	return fs.of[p]
}

func (f *cachedPrefix) trim(size int) {
	if len(f.hits) > size {
		f.hits, f.end = f.hits[:size], f.hits[size].Sort
	}
}

// follow applies moves. It is told of each once that is in Pebble, and may have been told before.
func (fs *prefixCache) follow(moves []move) {
	if len(moves) == 0 {
		return
	}
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, m := range moves {
		if prefixSize[m.Index] == 0 {
			continue
		}
		f := fs.of[partition{m.Index, m.Partition}]
		if f == nil || m.Sort >= f.end {
			continue
		}
		switch at, found := f.place(m.Sort); {
		case found && m.leaves:
			f.hits = slices.Delete(f.hits, at, at+1)
		case !found && !m.leaves:
			f.hits = slices.Insert(f.hits, at, store.Hit{Key: m.record, Sort: m.Sort})
			f.trim(prefixSize[m.Index])
		}
	}
}
