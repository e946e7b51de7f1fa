package bus_test

import (
	"bytes"
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// spending is the hold of an attempt that used so many tokens, one of them for output.
func (c *claw) spending(attempt, tokens int) protocol.Hold {
	return protocol.Hold{Credentials: c.Credentials, Attempt: &attempt, Usage: protocol.Usage{Model: "m", InputTokens: tokens - 1, OutputTokens: 1, Cost: 0.5}}
}

func (c *claw) resolveSpending(id string, tokens int, results ...protocol.Draft) error {
	return errorOf(c.w.Resolve(c.w.ctx, id, protocol.ResolveRequest{Hold: c.spending(c.w.fact(id).Attempt, tokens), Results: results}))
}

func (w *world) dailyUsage() []protocol.DailyUsage {
	w.catchUp()
	return must(w.Usage(w.ctx, new(400), "")).Items
}

func TestEachAttemptsUsageIsCountedOnceHoweverItEnds(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		a, b, stranger := w.poller(1, "x"), w.poller(1, "x"), w.poller(1, "x")
		id := caller.give(needing("x"))
		fail := func(hold protocol.Hold) error {
			return errorOf(w.Fail(w.ctx, id, protocol.FailRequest{Hold: hold, RetryAfterSeconds: new(0.0)}))
		}
		w.ok(a.claim(id))
		w.refused(refusal.NotYours, fail(stranger.spending(1, 5000)))
		w.refused(refusal.Invalid, fail(a.spending(1, 0)))
		w.ok(fail(a.spending(1, 1)))
		w.refused(refusal.NotYours, fail(a.spending(1, 1)))

		w.ok(a.claimFor(id, 5))
		w.pass(6 * time.Second)
		w.ok(b.claim(id))
		for range 2 { // from a holder whose claim has lapsed
			w.refused(refusal.NotYours, fail(a.spending(2, 10)))
			w.refused(refusal.NotYours, fail(a.spending(1, 1)))
		}
		w.ok(b.resolveSpending(id, 100))
		w.ok(b.resolveSpending(id, 100))

		f := w.fact(id)
		same(w, "attempts", []int{f.Attempts[0].Usage.Tokens(), f.Attempts[1].Usage.Tokens(), f.Attempts[2].Usage.Tokens()}, []int{1, 10, 100})
		sum := protocol.Usage{Model: "m", InputTokens: 108, OutputTokens: 3, Cost: 1.5}
		same(w, "the task", f.Usage, sum)
		same(w, "the day", w.dailyUsage(), []protocol.DailyUsage{{Day: "2027-01-01", Capability: "x", Attempts: 3, Usage: sum}})
	})
}

func TestTheDailySumsOutliveTheFactsAndTravelInAnExport(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		var id string
		for _, capability := range []string{"x", "x", "y"} {
			c := w.poller(1, capability)
			id = caller.give(needing(capability))
			w.ok(c.claim(id))
			w.ok(c.resolveSpending(id, 10))
		}
		before := w.dailyUsage()
		same(w, "rows", len(before), 2)
		w.jump(300 * day)
		w.sweep()
		w.catchUp()
		w.sweep()
		w.refused(refusal.NotFound, errorOf(w.Fact(w.ctx, id, 0)))
		same(w, "the sums", w.dailyUsage(), before)
		same(w, "those of the last 30 days", len(must(w.Usage(w.ctx, nil, "")).Items), 0)

		var file bytes.Buffer
		w.ok(w.Export(w.ctx, &file))
		other := newWorld(w.t)
		must(other.Import(other.ctx, &file))
		same(w, "imported", other.dailyUsage(), before)
	})
}

func TestALimitOnTokensHoldsUntilItsPeriodsHaveMadeUpForThem(t *testing.T) {
	for cause, c := range map[protocol.Cause]struct {
		limit  protocol.LimitRequest
		period time.Duration
	}{
		protocol.MinuteTokenLimit: {protocol.LimitRequest{TokensPerMinute: new(100)}, time.Minute},
		protocol.DayTokenLimit:    {protocol.LimitRequest{TokensPerDay: new(100)}, day},
	} {
		t.Run(string(cause), func(t *testing.T) {
			withCaller(t, func(w *world, caller *claw) {
				start, poller := w.now().Truncate(c.period), w.poller(1, "x")
				w.limit("x", c.limit)
				for _, tokens := range []int{99, 151} {
					id := caller.give(needing("x"))
					w.ok(poller.claim(id))
					w.ok(poller.resolveSpending(id, tokens))
				}
				id := caller.give(needing("x"))
				w.refused(refusal.NoSlot, poller.claim(id))
				same(w, "polled", poller.poll(), "")
				free, why := start.Add(2*c.period), w.why(id)
				same(w, "why", []any{why.Cause, int64(why.Until)}, []any{cause, free.Unix()})

				w.jump(free.Sub(w.now()) - 10*time.Second)
				worker := w.worker(1, "x")
				w.pass(5 * time.Second)
				worker.gets()
				w.pass(65 * time.Second)
				worker.gets(id)
			})
		})
	}
}
