package supervisor

import (
	"context"
	"fmt"
	"time"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/worker"
)

func (r *Run) key(place string) string { return "run/" + r.ID + "/" + place }

// tag marks each fact of a run, so that one socket hears of them all.
func tag(id string) []string { return []string{protocol.RunTagPrefix + id} }

// publish returns the fact at a place in the run, and makes it from the draft only if there is none.
func (r *Run) publish(ctx context.Context, place string, d protocol.Draft) (*protocol.Fact, error) {
	d.IdempotencyKey, d.ParentID, d.DomainTags = r.key(place), r.ID, tag(r.ID)
	if len(d.Files) > 0 { // each counts itself in the same blobs' records, so side by side they would only collide
		r.naming.Lock()
		defer r.naming.Unlock()
	}
	f, err := r.claw.Publish(ctx, d)
	if refusal.CodeOf(err) == refusal.Conflict { // an earlier session worded it otherwise
		return readWhole(ctx, r.bus, protocol.IDOfKey(d.IdempotencyKey))
	}
	return f, err
}

func readWhole(ctx context.Context, bus *client.Client, id string) (*protocol.Fact, error) {
	f, err := bus.Fact(ctx, id)
	if err != nil {
		return nil, err
	}
	return bus.Whole(ctx, f)
}

// A request is one task of a run.
type request struct {
	place, kind      string // the kind makes its type
	who              string // in a message, and on the board
	capability, text string
	inputs           []string
	files            []protocol.File
	question         *protocol.Question // it goes to a person, in place of a capability
}

// ask returns the ids of a task's results, and tells seen of each state before that.
func (r *Run) ask(ctx context.Context, q request, seen func(*protocol.Fact)) ([]string, error) {
	body := payload.OfText(q.text)
	if len(q.inputs) > 0 {
		body = payload.With(body, worker.InputsField, q.inputs)
	}
	id := protocol.IDOfKey(r.key(q.place))
	news := r.tasks.expect(id)
	// A publish that was cut short might land after the run had cancelled its tasks.
	lingering, giveUp := client.Linger(ctx, 2*time.Second)
	defer giveUp()
	d := protocol.Draft{Type: "run." + q.kind, Kind: protocol.Request, Payload: body, Files: q.files, NeedCapabilities: []string{q.capability}}
	if q.question != nil {
		d = protocol.Draft{Payload: body, Question: q.question}
	}
	f, err := r.publish(lingering, q.place, d)
	if err == nil {
		f, err = r.reviveIfForgiven(lingering, f)
	}
	// A run always waits for its steps, and its timeout is there to bound them. So only a wait that may be for a person is free.
	for isFree := false; err == nil && !f.State.Ended(); {
		if seen(f); !isFree && (f.Question != nil || len(f.WaitsFor) > 0) {
			isFree = true
			defer r.waitFor(ctx, id)()
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-news:
			f, err = r.latest(ctx, f)
		}
	}
	if err != nil {
		return nil, refusal.Within(q.who, err)
	}
	if r.tasks.forget(id); f.State == protocol.Dead {
		reason := fmt.Sprintf("%s failed (%s, fact %s)\n%s", q.who, f.DeadReason, f.ID, f.LastError)
		return nil, &Failure{Reason: reason, budgetSpent: f.DeadReason == protocol.BudgetSpent}
	}
	return f.ResultIDs, nil
}

func (r *Run) latest(ctx context.Context, known *protocol.Fact) (*protocol.Fact, error) {
	heard, missed := r.tasks.take(known.ID)
	switch {
	case missed:
		return r.bus.Fact(ctx, known.ID)
	case heard != nil && heard.Version > known.Version:
		return heard, nil
	}
	return known, nil
}
