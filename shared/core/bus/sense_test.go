package bus_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

type lasting struct {
	w *world
	protocol.Credentials
}

func (w *world) lasting(name string, offers ...string) lasting {
	return lasting{w, must(w.Lasting(w.ctx, protocol.ConnectRequest{Name: name, Filter: protocol.Filter{CapabilityOffer: append(offers, name)}}))}
}

func (l lasting) try(d protocol.Draft) (*protocol.Fact, error) {
	f, _, err := l.w.Publish(l.w.ctx, protocol.PublishRequest{Draft: d, SourceClawID: l.ClawID, Token: l.Token})
	return f, err
}

func (l lasting) ask(capability string) string {
	return must(l.try(protocol.Draft{Type: "job", NeedCapabilities: []string{capability}})).ID
}

func (l lasting) do(id string) {
	must(l.w.Claim(l.w.ctx, id, protocol.ClaimRequest{Credentials: l.Credentials}))
	result := protocol.Draft{Type: "job.result", Payload: protocol.JSON(`{"n":1}`), NeedCapabilities: []string{"asker"}}
	must(l.w.Resolve(l.w.ctx, id, protocol.ResolveRequest{Hold: protocol.Hold{Credentials: l.Credentials}, Results: []protocol.Draft{result}}))
}

func (l lasting) call(id string) bus.Call {
	return must(l.w.BeginCall(l.w.ctx, l.Credentials, bus.CallName{ID: id}))
}

// sense lets a lagging index catch up first.
func (l lasting) sense(limit int) bus.Sensed {
	l.w.pass(2 * time.Second)
	return must(l.w.Sense(l.w.ctx, l.call("any"), limit, 0))
}

func TestSenseTellsEveryTaskOnceAndThenReminds(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		asker, doer := w.lasting("asker"), w.lasting("doer")
		var published, told []string
		for range 250 {
			published = append(published, asker.ask("doer"))
		}
		asker.ask("somebody else")
		for more := true; more; {
			sensed := doer.sense(100)
			told, more = append(told, ids(sensed.Fresh)...), sensed.More
		}
		same(w, "told", told, published)

		doer.do(published[0])
		sensed := doer.sense(2)
		same(w, "fresh", ids(sensed.Fresh), nil)
		same(w, "reminders", ids(sensed.Reminders), published[1:3])

		must(w.Claim(w.ctx, published[1], protocol.ClaimRequest{Credentials: asker.Credentials}))
		must(w.Release(w.ctx, published[1], protocol.Hold{Credentials: asker.Credentials}))
		same(w, "a task that came back", ids(doer.sense(10).Fresh), published[1:2])
	})
}

func TestSenseKeepsOutcomesHoweverLateItIsCalled(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		asker := w.lasting("asker")
		done, expired := asker.ask("doer"), must(asker.try(protocol.Draft{Type: "job", TTLSeconds: new(60.0)})).ID
		w.lasting("doer").do(done)
		w.pass(10 * time.Minute)
		w.restart(time.Hour)
		same(w, "the same name", w.lasting("asker").Credentials, asker.Credentials)

		gone, hangUp := context.WithCancel(w.ctx)
		hangUp()
		_, _ = w.Sense(gone, asker.call("gone"), 10, 0) // its answer reaches nobody

		first, second := asker.sense(1), asker.sense(1)
		same(w, "first", []any{first.Outcomes[0].Task.ID, string(first.Outcomes[0].Results[0].Payload), first.More}, []any{done, `{"n":1}`, true})
		same(w, "second", []any{second.Outcomes[0].Task.ID, second.Outcomes[0].Task.DeadReason}, []any{expired, protocol.TTLExpired})
		same(w, "third", len(asker.sense(10).Outcomes), 0)
	})
}

func TestSenseTellsAResultOnlyWithItsOutcome(t *testing.T) {
	w := newWorld(t)
	asker, doer := w.lasting("asker"), w.lasting("doer")
	sensed, read := asker.ask("doer"), asker.ask("doer")
	doer.do(sensed)
	doer.do(read)
	w.ok(w.NoteRead(w.ctx, asker.call("read"), w.fact(read)))
	got := asker.sense(10)
	same(w, "outcomes and news", []any{len(got.Outcomes), got.Outcomes[0].Task.ID, len(got.Fresh)}, []any{1, sensed, 0})
}

func TestSenseTellsEachAnswerToABroadcastOnce(t *testing.T) {
	w := newWorld(t)
	asker := w.lasting("asker")
	question := must(asker.try(protocol.Draft{Type: "poll", Kind: protocol.Request, Mode: protocol.Broadcast, NeedCapabilities: []string{"vote"}})).ID
	for _, name := range []string{"one", "two"} {
		voter := w.lasting(name, "vote")
		same(w, "news", ids(voter.sense(10).Fresh), []string{question})
		again := voter.sense(10)
		same(w, "news again", ids(slices.Concat(again.Fresh, again.Reminders)), nil)
		answer := must(voter.try(protocol.Draft{Type: "vote", Kind: protocol.Resolution, ParentID: question})).ID
		same(w, "answers", ids(asker.sense(10).Fresh), []string{answer})
	}
}

func TestALastingClawIsRefusedBeforeAnOutcomeCouldBeLost(t *testing.T) {
	w := newWorld(t)
	asker := w.lasting("asker")
	first := asker.ask("doer")
	for range 1999 {
		asker.ask("doer")
	}
	_, err := asker.try(protocol.Draft{Type: "job"})
	w.refused(refusal.NoSlot, err)
	w.lasting("doer").do(first)
	asker.sense(1)
	asker.ask("doer")
}
