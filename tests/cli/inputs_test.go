package cli_test

import (
	"strings"
	"testing"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

func TestInputsPastTheLimitFailTheTask(t *testing.T) {
	u := newUser(t)
	u.script("count", "wc -c")
	large := u.output("publish", "note", "--text", strings.Repeat("x", 90_000))
	u.run("ask", "--attempts", "1", "--input", strings.Repeat(large+",", 999)+large, "count", "x").Expect(2, "48 MiB")
}

func TestAThreadsHistoryIsWholeOrFailsTheTask(t *testing.T) {
	u := newUser(t)
	bus, err := client.New(u.bus.URL, "")
	same(t, err, nil)
	claw, err := bus.Connect(t.Context(), protocol.ConnectRequest{Name: "talker"})
	same(t, err, nil)
	part := func(text string) protocol.Draft {
		return protocol.Draft{Type: "part", Mode: protocol.Broadcast, Payload: payload.OfText(text)}
	}
	talk := func(thread string) {
		turn, err := claw.Publish(t.Context(), protocol.Draft{Type: client.ThreadPrefix + thread, Kind: protocol.Request})
		same(t, err, nil)
		claim, err := claw.Claim(t.Context(), turn.ID, 0)
		same(t, err, nil)
		_, err = claim.Resolve(t.Context(), part("one"), part("two"))
		same(t, err, nil)
	}
	u.script("recall", `cat "$FACTBUS_HISTORY"`)
	talk("short")
	u.run("ask", "--thread", "short", "recall", "x").Expect(0, `one\n\ntwo`)
	for range client.MaxTurns + 1 {
		talk("long")
	}
	u.run("ask", "--attempts", "1", "--type", client.ThreadPrefix+"long", "recall", "x").Expect(2, "more than 100 turns")
}
