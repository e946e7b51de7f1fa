// Package supervisor carries a goal through planning, steps, reviews and a final answer, all done by ordinary workers.
//
// It keeps no state. Each task of a run has an idempotency key made of the run's id and the task's place in it,
// so a supervisor that starts over is answered with the facts that exist, and only new work is published.
package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"factbus/shared/agents/plan"
	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// Capability is what a worker that supervises offers by default. No planner is told of it, so no run starts runs.
const Capability = "supervise"

// Run is one session of a supervisor over one tree of facts.
type Run struct {
	ID    string // of the root fact
	Board Board

	bus    *client.Client
	claw   *client.Claw // the same in each session, since only a fact's publisher can cancel it
	wanted plan.Plan
	own    []string // the capabilities by which the run itself was asked for
	tasks  tasks

	holder    *client.Client // for the root's attempt
	waits     waits
	retriedAt float64 // when the root was last redispatched

	files  []protocol.File // the run's own, which every step is handed
	naming sync.Mutex
}

// Failure is the end of a run that resuming would not mend.
type Failure struct {
	Reason    string   `json:"reason"`
	Succeeded []Result `json:"succeeded"`

	budgetSpent bool
}

func (f *Failure) Error() string { return f.Reason }

func failure(format string, args ...any) error { return &Failure{Reason: fmt.Sprintf(format, args...)} }

func isBudgetSpent(err error) bool {
	failed, ok := errors.AsType[*Failure](err)
	return ok && failed.budgetSpent
}

func join(ctx context.Context, bus *client.Client, id string) (*Run, error) {
	claw, err := bus.Connect(ctx, protocol.ConnectRequest{Name: "run " + id, Lasting: true, Filter: client.OwnFactsOnly()})
	patient := *bus
	patient.Patience = client.Forever // the run's own time bounds it
	if err != nil {
		return nil, err
	}
	return &Run{ID: id, bus: &patient, claw: patient.Resume(claw.Name, claw.Credentials)}, nil
}

// drive takes the run from wherever it stands to its answer. A timeout of ctx fails the run, and a cancel leaves it as it is.
func (r *Run) drive(ctx context.Context, do func(context.Context) (protocol.Draft, error)) (protocol.Draft, error) {
	failed := new(Failure)
	if found, err := r.recall(ctx, r.failureNote(), failed); err != nil {
		return protocol.Draft{}, err
	} else if found {
		return protocol.Draft{}, cmp.Or(r.cancelUnfinished(ctx), error(failed))
	}
	answer, err := r.watching(ctx, do)
	if err != nil && errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		err = failure("the run's time was up")
	} else if code := refusal.CodeOf(err); code == refusal.TooLarge || code == refusal.Invalid {
		err = failure("%v", err)
	}
	failed, isFinal := errors.AsType[*Failure](err)
	if !isFinal {
		return answer, err
	}
	ctx, cancel := lastWords(ctx)
	defer cancel()
	// It is written down first, or a later session would blame the tasks that this one cancels.
	failed.Succeeded = r.Board.results()
	if err := r.note(ctx, r.failureNote(), failed); err != nil {
		return protocol.Draft{}, err
	}
	return protocol.Draft{}, cmp.Or(r.cancelUnfinished(ctx), error(failed))
}

func (r *Run) cancelUnfinished(ctx context.Context) error {
	unfinished := r.tasks.unfinished()
	for f, err := range r.bus.Query(ctx, protocol.Query{ParentID: r.ID}) { // it may lag, but knows of earlier sessions
		if err != nil {
			return err
		}
		if !f.State.Ended() && (f.Mode == protocol.Exclusive || f.Question != nil) && f.SourceClawID == r.claw.ClawID {
			unfinished[f.ID] = true
		}
	}
	for id := range unfinished {
		if _, err := r.claw.Cancel(ctx, id); client.IsTemporary(err) || refusal.CodeOf(err) == refusal.Internal { // otherwise it has ended, or never was
			return err
		}
	}
	return nil
}

// note writes down a decision that a later session might make otherwise. Of two, the first stands, and is read into value.
func (r *Run) note(ctx context.Context, name string, value any) error {
	kind, _, _ := strings.Cut(name, "/")
	f, err := r.publish(ctx, name, protocol.Draft{Type: "run." + kind, Kind: protocol.Assertion, Mode: protocol.Broadcast, Payload: jsonio.Encode(value)})
	if err != nil {
		return err
	}
	return jsonio.Decode(f.Payload, value)
}

func (r *Run) recall(ctx context.Context, name string, value any) (found bool, _ error) {
	f, err := readWhole(ctx, r.bus, protocol.IDOfKey(r.key(name)))
	if refusal.CodeOf(err) == refusal.NotFound {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, jsonio.Decode(f.Payload, value)
}
