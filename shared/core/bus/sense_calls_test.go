package bus_test

import (
	"testing"
	"time"

	"factbus/shared/core/bus"
)

func TestACancelledCallUsesNothingUp(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		asker, doer := w.lasting("asker"), w.lasting("doer")
		seven, named := bus.CallName{ID: "7"}, bus.CallName{Session: "s", ID: "7"}
		begin := func(name bus.CallName) bus.Call {
			w.pass(2 * time.Second)
			return must(w.BeginCall(w.ctx, asker.Credentials, name))
		}
		cancel := func(name bus.CallName) { w.ok(w.CancelCall(w.ctx, asker.Credentials, name)) }
		sense := func(call bus.Call) { must(w.Sense(w.ctx, call, 10, 0)) }
		check := func(what string, want int, steps func(task string)) {
			task := asker.ask("doer")
			doer.do(task)
			steps(task)
			same(w, what, len(asker.sense(10).Outcomes), want)
			w.pass(time.Minute)
		}
		check("while it runs", 1, func(string) { call := begin(seven); cancel(seven); sense(call) })
		check("in another process", 1, func(string) { call := begin(seven); w.restart(time.Second); cancel(seven); sense(call) })
		check("after its answer", 1, func(string) { sense(begin(seven)); cancel(seven) })
		check("before it arrives", 1, func(string) { cancel(named); sense(begin(named)) })
		check("a read", 1, func(task string) { w.ok(w.NoteRead(w.ctx, begin(seven), w.fact(task))); cancel(seven) })
		check("a later call of that id", 0, func(string) { cancel(seven); sense(begin(seven)) })
		check("an earlier call of that id", 0, func(string) { sense(begin(seven)); begin(seven); cancel(seven) })
		check("another session's", 0, func(string) { sense(begin(named)); cancel(seven) })
		check("long after", 0, func(string) { sense(begin(seven)); w.pass(2 * time.Minute); cancel(seven) })

		news := doer.ask("asker")
		sense(begin(seven))
		cancel(seven)
		same(w, "a task is still new", ids(asker.sense(10).Fresh), []string{news})
	})
}
