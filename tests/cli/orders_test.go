package cli_test

import (
	"testing"

	"factbus/shared/protocol"
	"factbus/tests/harness/drive"
)

func TestRedispatchTakesAChainInAnyOrder(t *testing.T) {
	u := newUser(t)
	u.script("job", `[ $FACTBUS_FACT_TYPE$FACTBUS_ATTEMPT != first1 ] && echo done`)
	first := u.output("ask", "-d", "--attempts", "1", "--type", "first", "--wait", "job", "x")
	second := u.output("ask", "-d", "--after", first, "job", "x")
	third := u.output("ask", "-d", "--after", second, "job", "x")
	u.run("get", "--wait", third).Expect(2)
	u.run("redispatch", third, first, second, first).Expect(0)
	same(t, u.output("get", "--wait", third), "done")
}

func TestAnAgentKeyCancelsWhatItBegan(t *testing.T) {
	u := newUser(t)
	admin := decode[protocol.Key](t, u.output("keys", "create", "--role", "admin", "--json")).Secret
	agent := func() user {
		key := decode[protocol.Key](t, u.output("keys", "create", "--key", admin, "--json"))
		return user{u.With("FACTBUS_KEY=" + key.Secret), t, u.bus}
	}
	me, other := agent(), agent()
	waiting := me.Start("factbus", "ask", "--wait", "--type", "awaited", "job", "x")
	drive.Eventually(t, "it is asked", func() bool { return len(me.facts("query", "awaited")) == 1 })
	run := me.Start("factbus", "run", "--wait", "a goal")
	drive.Eventually(t, "the run plans", func() bool { return len(me.facts("query", "run.plan")) == 1 })
	for _, id := range []string{
		me.output("ask", "-d", "--wait", "job", "x"), me.output("publish", "job"), me.output("publish", "job", "--idempotency-key", "k"),
		me.facts("query", "awaited")[0].ID, me.facts("query", "run")[0].ID,
	} {
		other.run("cancel", id).Expect(1, "only its publisher or an admin")
		me.run("cancel", id).Expect(0, id)
		same(t, me.fact(id).DeadReason, protocol.Cancelled)
	}
	waiting.Expect(2, "cancelled")
	run.Expect(2, "cancelled")
}

func TestPublishersOfOneFactDoNotBreakEachOther(t *testing.T) {
	u := newUser(t)
	var publishers []*drive.Process
	for range 12 {
		publishers = append(publishers, u.Start("factbus", "publish", "job", "--idempotency-key", "k"))
	}
	for _, publisher := range publishers {
		publisher.Expect(0)
	}
	same(t, len(u.facts("query")), 1)
}
