package bus_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
	"factbus/shared/store/storetest"
)

func TestANearlyFullDiskLetsRunningWorkFinish(t *testing.T) {
	w := newWorld(t)
	c := w.connect(5)
	running, waiting, last := c.task(), c.task(), c.task()
	w.ok(c.claim(running))

	w.store.Left = store.Low
	w.refused(refusal.Unavailable, errorOf(c.tryPublish(protocol.Draft{Type: "task"})))
	c.finish(waiting, protocol.Draft{Type: "result"})

	w.store.Left = store.Scarce
	w.refused(refusal.Unavailable, c.claim(last))
	w.ok(c.renew(running, ""))
	c.finish(c.publish(protocol.Draft{Type: "subtask", ParentID: running}), protocol.Draft{Type: "result"})
	w.ok(c.resolve(running, protocol.Draft{Type: "result"}))
}

func TestADamagedRecordIsNamedAndSpoilsNoOther(t *testing.T) {
	for _, family := range []store.Key{"head/", "body/"} {
		w := newWorld(t)
		c := w.connect(1).listening()
		first, spoiled, last := c.task(), c.task(), c.task()
		w.settle()
		key := family + store.Key(spoiled)
		entries := []store.Entry{{Index: store.Log, Partition: "facts", Sort: "0"}, {Index: store.Due, Partition: "due", Sort: "0"}}
		if family == "body/" {
			entries = nil
		}
		w.ok(w.pebble.Commit(w.ctx, store.Write{Key: key, Expect: must(w.pebble.Get(w.ctx, key))[0].Version, Value: []byte{0xff}, Entries: entries}))

		for _, err := range []error{errorOf(w.Fact(w.ctx, spoiled, 0)), w.Export(w.ctx, io.Discard)} {
			w.refused(refusal.Internal, err)
			same(w, "named", strings.Contains(err.Error(), spoiled), true)
		}
		same(w, "listed", ids(must(w.Query(w.ctx, protocol.Query{})).Items), []string{last, first})
		w.pass(time.Second)
		must(w.Delete(w.ctx, spoiled))
		w.ok(w.Export(w.ctx, io.Discard))
	}
}

func TestOnlyAnErrorThatMayPassSaysTryAgain(t *testing.T) {
	w := newWorld(t)
	w.refused(refusal.Unavailable, w.Refuse(w.ctx, "a test", storetest.ErrInjected))
	w.refused(refusal.Unavailable, w.Refuse(w.ctx, "a test", store.ErrFull))
	w.refused(refusal.Internal, w.Refuse(w.ctx, "a test", errors.New("access denied")))
}
