package bus_test

import (
	"strings"
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func below(parent, capability string, budget int) protocol.Draft {
	d := needing(capability)
	d.ParentID, d.BudgetTokens = parent, budget
	return d
}

func TestASpentBudgetStartsNothingMoreAndLetsWhatRunsFinish(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		c := w.poller(10, "x")
		claimed := func(d protocol.Draft) string {
			id := caller.give(d)
			w.ok(c.claim(id))
			return id
		}
		root := claimed(below("", "x", 100))
		middle := claimed(below(root, "x", 1_000_000)) // which raises nothing
		last, running, failing := claimed(below(middle, "x", 0)), claimed(below(middle, "x", 0)), claimed(below(middle, "x", 0))
		byID, polled, assigned := caller.give(below(middle, "x", 0)), caller.give(below(middle, "x", 0)), caller.give(below(middle, "y", 0))
		stranded, outside := caller.give(below(last, "nobody", 0)), caller.give(needing("x"))

		// The feed has yet to run, so each way of claiming must see to it alone.
		w.ok(c.resolveSpending(last, 120, protocol.Draft{Type: "answer"}))
		w.refused(refusal.WrongState, c.claim(byID))
		w.refused(refusal.WrongState, c.claim(w.fact(last).ResultIDs[0]))
		same(w, "polled", []string{c.poll(), c.poll()}, []string{outside, ""})
		w.worker(1, "y").gets()
		late := caller.publish(below(running, "x", 500))
		w.ok(c.resolveSpending(running, 30))
		w.ok(c.fail(failing))
		w.pass(time.Minute)
		same(w, "ended without a look", len(must(w.DeadLetters(w.ctx, protocol.Query{})).Items), 6)

		w.ok(c.resolve(middle))
		w.ok(c.fail(root))
		for _, id := range []string{byID, polled, assigned, stranded, late, failing, root} {
			w.expect(id, "dead: budget_spent")
			same(w, "it names the budget", strings.HasPrefix(w.fact(id).LastError, "the budget of 100 tokens on fact "+root), true)
		}
		w.expect(w.fact(last).ResultIDs[0], "published")
		same(w, "spent", []int{w.fact(root).Budget.Spent, w.fact(middle).Budget.Spent, must(w.TreeUsage(w.ctx, root)).Tokens()}, []int{150, 150, 150})

		w.refused(refusal.WrongState, errorOf(w.Redispatch(w.ctx, byID)))
		w.ok(errorOf(w.Redispatch(w.ctx, root)))
		w.ok(errorOf(w.Redispatch(w.ctx, byID)))
		w.ok(c.claim(byID))
		same(w, "anew", w.fact(root).Budget, protocol.Budget{Tokens: 100})

		w.ok(errorOf(w.Delete(w.ctx, root)))
		w.expect(caller.publish(below(byID, "x", 0)), "dead: budget_spent")
	})
}

func TestAChildsOwnBudgetStopsOnlyItsBranch(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		c := w.poller(10, "x")
		root := caller.give(below("", "x", 1000))
		branch := caller.give(below(root, "x", 10))
		w.ok(c.claim(branch))
		w.ok(c.resolveSpending(branch, 10))
		w.expect(branch, "resolved")
		w.expect(caller.give(below(branch, "x", 0)), "dead: budget_spent")
		w.ok(c.claim(caller.give(below(root, "x", 0))))
	})
}

func TestASpentBudgetStopsATaskThatWasAssignedAheadOfItsTurn(t *testing.T) {
	w := newWorld(t, onAWS)
	caller, c := w.connect(1, "nothing"), w.worker(2, "x")
	w.limit("x", protocol.LimitRequest{Rate: new(1.0 / 30)})
	root := caller.give(below("", "x", 10))
	ahead := caller.give(below(root, "x", 0))
	c.gets(root, ahead)
	w.ok(c.resolveSpending(root, 10))
	same(w, "told to stop", c.heard(protocol.FactDead), []string{ahead})
}
