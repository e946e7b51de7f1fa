package supervisor

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"factbus/shared/agents/plan"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
)

// Handler supervises a run for each task, which is the run's root. If its worker dies, the next one to claim the task resumes it.
// A task's text is the goal, and a payload with "goal" or "steps" is a plan.
type Handler struct {
	Settings plan.Plan // for what the task leaves unset
}

// Handle implements worker.Handler.
func (h Handler) Handle(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
	wanted, err := planIn(task)
	if err != nil {
		return nil, fmt.Errorf("the plan has a mistake\n%w", err)
	}
	wanted = wanted.Or(h.Settings).Or(plan.Defaults())
	if err := checkStart(ctx, task, wanted); err != nil {
		return nil, err
	}
	r, err := join(ctx, task.Bus, task.ID)
	if err != nil {
		return nil, err
	}
	defer r.reporting(task.Progress)()
	r.wanted, r.own, r.files = wanted, task.NeedCapabilities, task.Attachments
	r.holder, r.retriedAt = task.Bus, task.RedispatchedAt
	answer, err := r.drive(ctx, r.complete)
	failed, isFinal := errors.AsType[*Failure](err)
	if err == nil || isFinal || r.tidyIfDead(ctx) { // otherwise the next holder may be using the claw already
		r.leave(ctx)
	}
	if isFinal {
		return nil, failed.told()
	}
	task.AttachFiles(answer.Files...)
	return task.OutputFile(answer.Payload, answer.PayloadFile), err
}

// tidyIfDead reports whether the run was cancelled, and if so cancels any task that was published as that happened.
func (r *Run) tidyIfDead(ctx context.Context) bool {
	if errors.Is(context.Cause(ctx), worker.ErrHandedBack) {
		return false
	}
	ctx, cancel := lastWords(ctx)
	defer cancel()
	root, err := r.bus.Fact(ctx, r.ID)
	return err == nil && root.State == protocol.Dead && r.cancelUnfinished(ctx) == nil
}

// checkStart refuses a run that nobody would work on. One that has begun waits for its workers to come back.
func checkStart(ctx context.Context, task *worker.Task, p plan.Plan) error {
	for _, err := range task.Bus.Query(ctx, protocol.Query{ParentID: task.ID, Limit: new(1)}) {
		return err
	}
	live, err := task.Bus.Capabilities(ctx)
	if err != nil {
		return err
	}
	if err := p.CheckOffered(live); err != nil {
		return fmt.Errorf("the run cannot start\n%w", err)
	}
	return nil
}

func planIn(task *worker.Task) (plan.Plan, error) {
	var members map[string]protocol.JSON
	if jsonio.Decode(task.Payload, &members) == nil && (members["goal"] != nil || members["steps"] != nil) {
		return plan.ParseJSON(task.Payload)
	}
	var goal strings.Builder
	skipped := max(len(task.History)-3, 0)
	if skipped > 0 {
		fmt.Fprintf(&goal, "[%d earlier turns cut]\n\n", skipped)
	}
	for _, turn := range task.History[skipped:] {
		fmt.Fprintf(&goal, "<earlier_goal>\n%s\n<answer>\n%s\n</answer>\n</earlier_goal>\n\n", excerpt(2000, payload.Text(turn.Asked)), excerpt(6000, payload.Text(turn.Answered)))
	}
	p := plan.Plan{Goal: goal.String() + task.Prompt()}
	return p, p.Check()
}

// told is the failure as the root's last error. Only its first line reaches a log.
func (f *Failure) told() error {
	var steps []string
	for _, result := range f.Succeeded {
		steps = append(steps, fmt.Sprintf("%s (%s)", result.Name, strings.Join(result.IDs, ", ")))
	}
	if len(steps) == 0 {
		return f
	}
	return fmt.Errorf("%s\nThese steps succeeded, with the ids of their results: %s", payload.Shorten(1000, strings.TrimSpace(f.Reason)), strings.Join(steps, ", "))
}
