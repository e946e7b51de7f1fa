package durability

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

func subscribe(ctx context.Context, t *testing.T, claw, pattern string) *websocket.Conn {
	conn, _, err := websocket.Dial(ctx, wire.URL()+"/ws/"+claw, nil)
	if err == nil {
		t.Cleanup(func() { _ = conn.CloseNow() })
		conn.SetReadLimit(1 << 20)
		err = conn.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"action":"subscribe","filter":{"fact_type_patterns":[%q]}}`, pattern))
	}
	if err == nil {
		_, _, err = conn.Read(ctx)
	}
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

// The stalled sockets are owed 10 GB. The bus must drop them rather than hold it, and
// each reader must get each event before the next is published, whatever the stalled ones do.
func TestSocketsThatNeverReadHoldUpNobody(t *testing.T) {
	const readers, stalled, rounds, perRound = 900, 100, 20, 55
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	defer cancel()
	bus := harness.Serve(t, "--rate-limit", "0")
	t.Setenv("FACTBUS_URL", bus.URL)
	publisher, listener := wire.Connect(t, nil), wire.Connect(t, nil)
	var sockets []*websocket.Conn
	for i := range readers + stalled {
		sockets = append(sockets, subscribe(ctx, t, listener.ID, map[bool]string{true: "small", false: "*"}[i < readers]))
	}
	large := wire.Obj{"mode": "broadcast", "payload": wire.Obj{"text": strings.Repeat("x", 90<<10)}}
	for range rounds {
		for range perRound {
			publisher.Publish("large", large)
		}
		id := publisher.Publish("small", wire.Obj{"mode": "broadcast"})
		for i, reader := range sockets[:readers] {
			if _, frame, err := reader.Read(ctx); err != nil || !bytes.Contains(frame, []byte(id)) {
				t.Fatalf("reader %d got %.100s, %v", i, frame, err)
			}
		}
	}
	wire.Has(t, wire.Call(t, "GET", "/admin/metrics", nil).Obj(), wire.Obj{"sockets": readers})
	if peak := peakMegabytes(t, bus.Process.Pid); peak > 500 {
		t.Errorf("the bus took %d MB", peak)
	}
}

func peakMegabytes(t *testing.T, pid int) (peak int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(line, &peak); err != nil {
		t.Fatal(err)
	}
	t.Logf("the bus's memory peaked at %d MB", peak>>10)
	return peak >> 10
}
