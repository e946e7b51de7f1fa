package records

import (
	"cmp"
	"context"
	"slices"
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Queues and types are listed so that a filter or a glob can find the partitions that it needs.
// Writing the list's record with every fact would make it a hot key. So each has a tenure: a
// commit relies on one that will outlast it, and the sweeper drops only one that has run out.
const (
	queueTenure  = 5 * time.Minute
	typeTenure   = time.Hour
	tenureMargin = 3 * LongestAttempt
)

type queueRecord struct {
	Queue rules.Queue `cbor:"1,keyasint"`
	Until rules.Time  `cbor:"2,keyasint"`
}

// FactType is the record that lists a type.
type FactType struct {
	Versions []string   `cbor:"1,keyasint,omitempty"` // of its schema, oldest first
	Until    rules.Time `cbor:"2,keyasint"`
}

func (t *Tx) canRelyOn(until rules.Time) bool { return until > t.Now.Add(tenureMargin) }

// openQueue makes sure that the queue of a fact that is about to wait is listed.
func (t *Tx) openQueue(h *rules.Head) {
	l := Load[queueRecord](t, Queues.Key(h.QueueID))
	if l == nil {
		f, ok := t.Fact(h.ID)
		if !ok {
			return
		}
		l = &queueRecord{Queue: f.Queue().Shared()}
		keys, partitions := wordsOf(h.QueueID, l.Queue)
		t.Fetch(keys...)
		for i, key := range keys {
			t.put(key, true, listed(partitions[i], h.QueueID)).early = true
		}
	}
	if !t.canRelyOn(l.Until) {
		t.saveQueue(h.QueueID, l)
	}
}

// wordsOf returns the records that list a queue by its capabilities and tags, and the catalog that each is in.
func wordsOf(id string, q rules.Queue) (keys []store.Key, partitions []Family) {
	for _, capability := range q.Capabilities {
		partitions = append(partitions, queuesNeeding(capability))
	}
	for _, tag := range q.Tags {
		partitions = append(partitions, queuesTagged(tag))
	}
	partitions = slices.Compact(slices.Sorted(slices.Values(partitions)))
	for place := range partitions {
		keys = append(keys, queueWords.numbered(id, place))
	}
	return keys, partitions
}

func queuesNeeding(capability string) Family { return Queues + "needs/" + Family(capability) }
func queuesTagged(tag string) Family         { return Queues + "tag/" + Family(tag) }

func (t *Tx) saveQueue(id string, l *queueRecord) {
	l.Until = t.Now.Add(queueTenure)
	t.put(Queues.Key(id), l, listed(Queues, l.Queue.Type+"\t"+id), due(l.Until, id)).early = true
}

// FactType returns what is known of a type, which may be nothing.
func (t *Tx) FactType(name string) *FactType {
	return cmp.Or(Load[FactType](t, Types.Key(name)), new(FactType))
}

// OpenType makes sure that the type of a new fact is listed.
func (t *Tx) OpenType(name string) {
	if known := t.FactType(name); len(known.Versions) == 0 && !t.canRelyOn(known.Until) {
		t.saveType(name, known).early = true
	}
}

// saveType lists a type. One that has a schema stays for good.
func (t *Tx) saveType(name string, known *FactType) *write {
	if len(known.Versions) > 0 {
		return t.put(Types.Key(name), known, listed(Types, name))
	}
	known.Until = t.Now.Add(typeTenure)
	return t.put(Types.Key(name), known, listed(Types, name), due(known.Until, name))
}

// ReviewQueue lists a queue for longer if it is in use, and otherwise drops it.
func (db *DB) ReviewQueue(ctx context.Context, id string) error {
	return db.Run(ctx, func(t *Tx) error {
		l := Load[queueRecord](t, Queues.Key(id))
		switch {
		case l == nil || l.Until > t.Now:
		case t.inUse(store.Ready, queuePartition(id, false)) || t.inUse(store.Ready, queuePartition(id, true)):
			t.saveQueue(id, l)
		default:
			keys, _ := wordsOf(id, l.Queue)
			for _, key := range append(keys, Queues.Key(id)) {
				t.Remove(key)
			}
		}
		return nil
	})
}

// ReviewType is ReviewQueue for a type.
func (db *DB) ReviewType(ctx context.Context, name string) error {
	return db.Run(ctx, func(t *Tx) error {
		known := Load[FactType](t, Types.Key(name))
		switch {
		case known == nil || known.Until > t.Now || len(known.Versions) > 0:
		case t.inUse(store.ByType, name):
			t.saveType(name, known)
		default:
			t.Remove(Types.Key(name))
		}
		return nil
	})
}

func (t *Tx) inUse(index store.Index, partition string) bool {
	hits, err := t.Store.Scan(t.Context, store.Range{Index: index, Partition: partition}, 1)
	t.Err = cmp.Or(t.Err, err)
	return len(hits) > 0
}
