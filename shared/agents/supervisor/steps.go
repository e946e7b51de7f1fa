package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"factbus/shared/agents/plan"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// Result is what a step gave, and its reviewer let pass.
type Result struct {
	Name string    `json:"step"`
	IDs  []string  `json:"result_fact_ids"`
	Step plan.Step `json:"-"`
	// Unreviewed says that the budget was spent before the review.
	Unreviewed bool `json:"unreviewed,omitzero"`
}

// complete does all of the run.
func (r *Run) complete(ctx context.Context) (protocol.Draft, error) {
	p, err := r.settlePlan(ctx)
	if err != nil {
		return protocol.Draft{}, err
	}
	done, err := r.doSteps(ctx, p)
	if err != nil {
		return protocol.Draft{}, err
	}
	return r.answer(ctx, p, done)
}

// doSteps gives each step a goroutine that waits for its needs. The bus's own joins would start it before they were reviewed.
func (r *Run) doSteps(ctx context.Context, p plan.Plan) ([]Result, error) {
	done := make([]Result, len(p.Steps))
	type promise struct {
		kept   chan struct{}
		result *Result
	}
	promises := map[string]promise{}
	for i, s := range p.Steps {
		done[i] = Result{Name: s.ID, Step: s}
		promises[s.ID] = promise{make(chan struct{}), &done[i]}
	}
	// A spent budget stops no step that runs, since its tokens are being paid for already.
	funded, spend := context.WithCancelCause(context.WithoutCancel(ctx))
	defer spend(nil)
	steps, ctx := errgroup.WithContext(ctx)
	for i, s := range p.Steps {
		row := r.Board.add(Row{Name: s.ID, Capability: s.Capability, IsStep: true})
		steps.Go(func() (err error) {
			var inputs []string
			for _, id := range s.Needs {
				select {
				case <-promises[id].kept:
					inputs = append(inputs, promises[id].result.IDs...)
				case <-funded.Done():
					return nil
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			if done[i].IDs, err = r.doStep(ctx, p, s, inputs, row); err == nil {
				row.change(func(row *Row) { row.Results = done[i].IDs })
				close(promises[s.ID].kept)
			}
			if err == nil || ctx.Err() == nil { // otherwise it was only stopped
				row.end(err)
			}
			if isBudgetSpent(err) {
				spend(err)
				return nil
			}
			return err
		})
	}
	err := steps.Wait()
	return done, cmp.Or(err, context.Cause(funded))
}

// doStep asks until the reviewer is content. A worker's own failures are retried by the bus.
func (r *Run) doStep(ctx context.Context, p plan.Plan, s plan.Step, inputs []string, row boardRow) ([]string, error) {
	q := request{kind: "step", who: "step " + s.ID, capability: s.Capability, text: s.Task, inputs: inputs, files: r.files}
	if s.Approve {
		if err := r.approve(ctx, s, inputs, row); err != nil {
			return nil, err
		}
	}
	for try, retriesLeft := 1, *p.Retries; ; try++ {
		q.place = fmt.Sprintf("step/%s/%d", s.ID, try)
		results, err := r.ask(ctx, q, row.follow(Working))
		if err != nil || !p.Reviews(s) {
			return results, err
		}
		verdict, err := r.review(ctx, p, s, q.place, inputs, results, row)
		if isBudgetSpent(err) {
			row.change(func(row *Row) { row.Results, row.Unreviewed = results, true })
		}
		if err != nil || verdict.Approved {
			return results, err
		}
		if forgiven, err := r.isForgiven(ctx, q.place+"/review"); err != nil {
			return nil, err
		} else if !forgiven {
			retriesLeft--
		}
		if retriesLeft < 0 {
			return nil, failure("step %s was rejected, and has no retries left\n%s", s.ID, payload.Shorten(protocol.MaxTextBytes, verdict.Reasons))
		}
		row.change(func(row *Row) { row.Phase, row.Note, row.Rejections = Rejected, verdict.Reasons, try })
		q.text, q.inputs = brief{Step: s, Results: results, Reasons: verdict.Reasons}.prompt("retry"), slices.Concat(inputs, results)
	}
}
