package supervisor

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"factbus/shared/agents/plan"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// approve returns once a person has said yes to a step. The question quotes the results that the step would be handed.
func (r *Run) approve(ctx context.Context, s plan.Step, inputs []string, row boardRow) error {
	results, err := r.bus.BulkResults(ctx, &protocol.Fact{ResultIDs: inputs})
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Start step %s? It asks %s: %s", s.ID, s.Capability, excerpt(4000, s.Task))
	for _, f := range results {
		fmt.Fprintf(&text, "\n\nIt is handed fact %s:\n%s", f.ID, excerpt(8000/len(results), payload.Text(f.Payload)))
	}
	q := request{place: "step/" + s.ID + "/approval", who: "the approval of step " + s.ID, text: text.String(), question: &protocol.Question{Approval: true}}
	_, err = r.ask(ctx, q, func(f *protocol.Fact) {
		row.change(func(row *Row) { row.Phase, row.Note = Asking, "factbus answer "+f.ID+" yes|no" })
	})
	return err
}

// waits adds up the time in which any part of a run has waited for a person, or for a task that itself waits.
type waits struct {
	mu     sync.Mutex
	open   int
	since  time.Time
	before time.Duration
}

// waitFor tells the bus too, so that the root is parked, and does not die, if this session is lost.
func (r *Run) waitFor(ctx context.Context, id string) (done func()) {
	r.waits.count(+1)
	told := r.holder.WaitFor(ctx, id)
	return func() {
		told()
		r.waits.count(-1)
	}
}

// TimeWaited is the part of this session that counts toward no timeout. It is a second more while the run still waits.
func (r *Run) TimeWaited(context.Context) time.Duration { return r.waits.count(0) }

func (w *waits) count(change int) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.open > 0 {
		w.before += time.Since(w.since)
	}
	w.open, w.since = w.open+change, time.Now()
	return w.before + time.Duration(min(w.open, 1))*time.Second
}
