package bus_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"factbus/shared/bus"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// readLog notes the family of each record that is read.
type readLog struct {
	store.Store
	mu    sync.Mutex
	reads map[string]int
}

func (l *readLog) Get(ctx context.Context, keys ...store.Key) ([]store.Record, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, key := range keys {
		family, _, _ := strings.Cut(string(key), "/")
		l.reads[family]++
	}
	return l.Store.Get(ctx, keys...)
}

func TestABusyProcessReadsTheSharedRecordsOnceASecond(t *testing.T) {
	log := &readLog{reads: map[string]int{}}
	w := newWorld(t, onAWS, func(w *world) { log.Store, w.config.Store = w.store, log })
	key := must(w.CreateKey(w.ctx, protocol.KeyRequest{Role: protocol.Admin}))
	who := must(w.Connect(w.ctx, protocol.ConnectRequest{Name: "busy"}))
	publish := func() {
		ctx := bus.WithPass(w.ctx, bus.Pass{Secret: key.Secret, Needs: protocol.Agent})
		_, _, err := w.Publish(ctx, protocol.PublishRequest{SourceClawID: who.ClawID, Token: who.Token, Draft: protocol.Draft{Type: "hot"}})
		w.ok(err)
	}
	publish()
	publish()
	clear(log.reads)
	for range 30 {
		w.jump(100 * time.Millisecond)
		publish()
	}
	same(w, "reads in three seconds", log.reads, map[string]int{"claw": 30, "key": 3, "type": 3})
}
