package bus_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// holder is a worker, and a task of the capability "job" that it has been assigned.
type holder struct {
	*claw
	task *protocol.Fact
}

func (w *world) job(caller *claw) string {
	f, _, err := w.Publish(w.ctx, protocol.PublishRequest{Draft: protocol.Draft{Type: "job", NeedCapabilities: []string{"job"}}, SourceClawID: caller.ClawID, Token: caller.Token})
	w.ok(err)
	w.pass(2 * time.Second)
	return f.ID
}

func (c *claw) holding(id string) holder {
	c.w.t.Helper()
	task := c.w.fact(id)
	same(c.w, "the holder", *cmp.Or(task.ClaimedBy, new(string(task.State))), c.ClawID)
	return holder{c, task}
}

func (h holder) tryChild(d protocol.Draft) (*protocol.Fact, error) {
	d.ParentID, d.ParentAttempt = h.task.ID, &h.task.Attempt
	f, _, err := h.w.Publish(h.w.ctx, protocol.PublishRequest{Draft: d, SourceClawID: h.ClawID, Token: h.Token})
	return f, err
}

func (h holder) subtask(text string) string {
	return must(h.tryChild(protocol.Draft{Type: "sub", NeedCapabilities: []string{"sub"}, Payload: payload.OfText(text)})).ID
}

func (h holder) question(q protocol.Question) string {
	return must(h.tryChild(protocol.Draft{Payload: payload.OfText("Well?"), Question: &q})).ID
}

func (h holder) waitFor(id string) string {
	must(h.w.Wait(h.w.ctx, h.task.ID, protocol.WaitRequest{Attempt: &h.task.Attempt, For: id}))
	h.w.pass(2 * time.Second)
	return id
}

func (h holder) hold() protocol.Hold {
	return protocol.Hold{Credentials: h.Credentials, Attempt: &h.task.Attempt}
}

// again hands the task back, and returns it as it is assigned anew.
func (h holder) again() holder {
	must(h.w.Release(h.w.ctx, h.task.ID, h.hold()))
	h.w.pass(2 * time.Second)
	return h.holding(h.task.ID)
}

func (w *world) answer(id, text string) error {
	_, err := w.Answer(w.ctx, id, protocol.AnswerRequest{Answer: text, By: "pat"})
	w.pass(2 * time.Second)
	return err
}

func TestAParentThatWaitsBlocksNoQueueAndNoLimit(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		must(w.SetLimit(w.ctx, "job", protocol.LimitRequest{Concurrency: new(1)}))
		worker := w.worker(1, "job")
		parent, next := worker.holding(w.job(caller)), w.job(caller)
		w.expect(next, "published")
		question := parent.waitFor(parent.question(protocol.Question{}))
		worker.holding(next)
		same(w, "why", must(w.Why(w.ctx, parent.task.ID)).Questions, []string{question})

		w.pass(time.Minute)
		w.ok(w.answer(question, "fine"))
		receipt := must(w.Renew(w.ctx, parent.task.ID, protocol.RenewRequest{Hold: parent.hold()}))
		same(w, "its wait, in whole seconds", []any{receipt.Waits, int(receipt.WaitedSeconds)}, []any{false, 62})
		must(w.Resolve(w.ctx, next, protocol.ResolveRequest{Hold: protocol.Hold{Credentials: worker.Credentials}}))
		w.expect(w.job(caller), "published") // the parent has its slot again
	})
}

func TestAHolderThatIsLostWhileItWaitsCostsNothing(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		id := w.job(caller)
		for round := range 30 { // more than its attempts, and than its claims
			worker := w.worker(1, "job")
			w.pass(2 * time.Second)
			parent := worker.holding(id)
			question := parent.waitFor(must(parent.tryChild(protocol.Draft{Payload: payload.OfText(fmt.Sprint(round)), Question: new(protocol.Question)})).ID)
			if worker.hangUp(); round%2 == 0 {
				must(w.Disconnect(w.ctx, worker.Credentials))
			}
			w.jump(2 * day)
			w.sweep()
			w.expect(id, "created")
			w.ok(w.answer(question, "go on"))
			w.expect(id, "published")
		}
		same(w, "the last outcome", w.fact(id).Attempts[9].Outcome, protocol.Parked)
	})
}

func TestAWorkerKeepsOnlySoManyThatWaitForPeople(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		worker := w.worker(1, "job")
		var tasks, questions []string
		for range 32 {
			parent := worker.holding(w.job(caller))
			tasks, questions = append(tasks, parent.task.ID), append(questions, parent.waitFor(parent.question(protocol.Question{})))
		}
		patient := worker.holding(w.job(caller))
		subtask := patient.waitFor(patient.subtask("slow"))
		w.pass(2 * time.Minute)
		w.expect(patient.task.ID, "claimed") // only machines keep it waiting, so its work is not thrown away

		extra := worker.holding(w.job(caller))
		question := extra.waitFor(extra.question(protocol.Question{}))
		w.expect(extra.task.ID, "created")
		same(w, "words to stop", len(w.inbox.take(worker.session.Socket, protocol.FactParked)), 1)
		w.ok(w.answer(question, "fine"))
		same(w, "the question on its return", worker.holding(extra.task.ID).question(protocol.Question{}), question)

		helper := w.worker(1, "sub")
		w.pass(2 * time.Second)
		helper.holding(subtask).waitFor(helper.holding(subtask).question(protocol.Question{}))
		w.pass(2 * time.Minute)
		w.expect(patient.task.ID, "created")
		w.expect(tasks[0], "claimed")
		w.expect(questions[0], "published")
	})
}

func TestReplayRepeatsNothingAndKeepsTwinsApart(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		first := w.worker(1, "job").holding(w.job(caller))
		twins, other := []string{first.subtask("same"), first.subtask("same"), first.subtask("same")}, first.subtask("other")
		same(w, "distinct ids", len(slices.Compact(slices.Sorted(slices.Values(twins)))), 3)
		resent := protocol.Draft{Type: "sub", CreatedAt: new(1.0)}
		same(w, "a resend", must(first.tryChild(resent)).ID, must(first.tryChild(resent)).ID)
		step := must(first.tryChild(protocol.Draft{Step: "merge", Payload: payload.OfText("first")}))
		must(w.Cancel(w.ctx, twins[1], protocol.Credentials{}))

		second := first.again()
		w.refused(refusal.NotYours, errorOf(first.tryChild(protocol.Draft{Type: "sub"})))
		same(w, "in another order", second.subtask("other"), other)
		replayed := []string{second.subtask("same"), second.subtask("same"), second.subtask("same")}
		same(w, "the twins that live", replayed[:2], []string{twins[0], twins[2]})
		same(w, "the third is new", slices.Contains(twins, replayed[2]), false)
		same(w, "the step", string(must(second.tryChild(protocol.Draft{Step: "merge", Payload: payload.OfText("second")})).Payload), string(step.Payload))
		same(w, "its id", step.ID, protocol.IDOfStep(second.task, "merge"))
	})
}

func TestNothingThatWaitsForAnApprovalStartsAfterANo(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		parent := w.worker(1, "job").holding(w.job(caller))
		approval := parent.question(protocol.Question{Approval: true})
		merge := must(parent.tryChild(protocol.Draft{Type: "merge", After: []string{approval}})).ID
		w.refused(refusal.WrongState, errorOf(w.Resolve(w.ctx, approval, protocol.ResolveRequest{Hold: protocol.Hold{Credentials: caller.Credentials}})))
		for _, unclear := range []string{"", "yes, but later", "maybe", "nope?", "not yet"} {
			w.refused(refusal.Invalid, w.answer(approval, unclear))
		}
		w.ok(w.answer(approval, "No: the tests fail"))
		w.refused(refusal.WrongState, w.answer(approval, "yes"))
		w.expect(merge, "dead: input_dead")
		same(w, "who said what", w.fact(approval).LastError, "pat said: No: the tests fail")
		same(w, "dead letters", ids(must(w.DeadLetters(w.ctx, protocol.Query{})).Items), []string{merge})
		same(w, "the no stands", parent.again().question(protocol.Question{Approval: true}), approval)
	})
}

func TestADeadlineBringsTheDefaultOrDeath(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		parent := w.worker(1, "job").holding(w.job(caller))
		seats := protocol.Question{Choices: []string{"Window", "Aisle"}, DeadlineSeconds: new(100.0)}
		answered, unanswered := parent.question(seats), parent.question(seats)
		seats.Default = new("aisle")
		defaulted := parent.waitFor(parent.question(seats))
		w.refused(refusal.Invalid, w.answer(answered, "middle"))
		w.ok(w.answer(answered, " window "))
		w.pass(3 * time.Minute)
		said := func(id string) string {
			return w.fact(id).AnsweredBy.String() + ": " + payload.Text(w.fact(w.fact(id).ResultIDs[0]).Payload)
		}
		same(w, "the wait", len(w.fact(parent.task.ID).WaitsFor), 0)
		same(w, "the answers", []string{said(answered), said(defaulted)}, []string{"pat: Window", "the default: Aisle"})
		w.expect(unanswered, "dead: ttl_expired")
		seats.Default = new("floor")
		w.refused(refusal.Invalid, errorOf(parent.tryChild(protocol.Draft{Payload: payload.OfText("Well?"), Question: &seats})))
	})
}
