package bus

import (
	"cmp"
	"context"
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
	tenureMargin = 3 * longestAttempt
)

type queueRecord struct {
	Queue rules.Queue `cbor:"1,keyasint"`
	Until rules.Time  `cbor:"2,keyasint"`
}

type factType struct {
	Versions []string   `cbor:"1,keyasint,omitempty"` // of its schema, oldest first
	Until    rules.Time `cbor:"2,keyasint"`
}

func (t *tx) canRelyOn(until rules.Time) bool { return until > t.Now.Add(tenureMargin) }

// openQueue makes sure that the queue of a fact that is about to wait is listed.
func (t *tx) openQueue(h *rules.Head) {
	l := load[queueRecord](t, queues.key(h.QueueID))
	if l == nil {
		f, ok := t.fact(h.ID)
		if !ok {
			return
		}
		l = &queueRecord{Queue: f.Queue()}
	}
	if !t.canRelyOn(l.Until) {
		t.saveQueue(h.QueueID, l)
	}
}

func (t *tx) saveQueue(id string, l *queueRecord) {
	l.Until = t.Now.Add(queueTenure)
	t.put(queues.key(id), l, listed(queues, id), due(l.Until, id)).early = true
}

func (t *tx) factType(name string) *factType {
	return cmp.Or(load[factType](t, types.key(name)), new(factType))
}

// openType makes sure that the type of a new fact is listed.
func (t *tx) openType(name string) {
	if known := t.factType(name); len(known.Versions) == 0 && !t.canRelyOn(known.Until) {
		t.saveType(name, known).early = true
	}
}

// saveType lists a type. One that has a schema stays for good.
func (t *tx) saveType(name string, known *factType) *write {
	if len(known.Versions) > 0 {
		return t.put(types.key(name), known, listed(types, name))
	}
	known.Until = t.Now.Add(typeTenure)
	return t.put(types.key(name), known, listed(types, name), due(known.Until, name))
}

func (b *Bus) reviewQueue(ctx context.Context, id string) error {
	return b.run(ctx, func(t *tx) error {
		l := load[queueRecord](t, queues.key(id))
		switch {
		case l == nil || l.Until > t.Now:
		case t.inUse(store.Ready, queuePartition(id, false)) || t.inUse(store.Ready, queuePartition(id, true)):
			t.saveQueue(id, l)
		default:
			t.remove(queues.key(id))
		}
		return nil
	})
}

func (b *Bus) reviewType(ctx context.Context, name string) error {
	return b.run(ctx, func(t *tx) error {
		known := load[factType](t, types.key(name))
		switch {
		case known == nil || known.Until > t.Now || len(known.Versions) > 0:
		case t.inUse(store.ByType, name):
			t.saveType(name, known)
		default:
			t.remove(types.key(name))
		}
		return nil
	})
}

func (t *tx) inUse(index store.Index, partition string) bool {
	hits, err := t.store.Scan(t.ctx, store.Range{Index: index, Partition: partition}, 1)
	t.err = cmp.Or(t.err, err)
	return len(hits) > 0
}
