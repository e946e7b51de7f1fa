package bus_test

import (
	"testing"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
)

func TestABusyProcessReadsTheSharedRecordsOnceASecond(t *testing.T) {
	count := new(counter)
	w := newWorld(t, onAWS, count.watch)
	key := must(w.CreateKey(w.ctx, protocol.KeyRequest{Role: protocol.Admin}))
	who := must(w.Connect(w.ctx, protocol.ConnectRequest{Name: "busy"}))
	publish := func() {
		ctx := bus.WithPass(w.ctx, bus.Pass{Secret: key.Secret, Needs: protocol.Agent})
		_, _, err := w.Publish(ctx, protocol.PublishRequest{SourceClawID: who.ClawID, Token: who.Token, Draft: protocol.Draft{Type: "hot"}})
		w.ok(err)
	}
	publish()
	publish()
	clear(count.reads)
	for range 30 {
		w.jump(100 * time.Millisecond)
		publish()
	}
	same(w, "reads in three seconds", count.reads, map[string]int{"claw": 30, "key": 3, "type": 3})
}
