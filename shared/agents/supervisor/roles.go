package supervisor

import (
	"context"
	"slices"

	"factbus/shared/agents/plan"
	"factbus/shared/protocol"
)

// settlePlan returns the run's plan, and has it made if it has no steps.
func (r *Run) settlePlan(ctx context.Context) (p plan.Plan, err error) {
	if len(r.wanted.Steps) > 0 {
		return r.wanted, nil
	}
	if found, err := r.recall(ctx, "planned", &p); found || err != nil {
		return p, err
	}
	skills, err := r.bus.Skills(ctx)
	if err != nil {
		return p, err
	}
	skills = slices.DeleteFunc(skills, func(s protocol.Skill) bool { return s.Capability == Capability || slices.Contains(r.own, s.Capability) })
	q := request{place: "plan", kind: "plan", who: "the planner", capability: r.wanted.Planner, text: brief{Plan: r.wanted, Skills: skills, Files: r.files}.prompt("plan")}
	row := r.Board.add(Row{Name: "(plan)", Capability: q.capability})
	err = r.consult(ctx, q, row.follow(Working), func(reply string) (err error) {
		p, err = r.wanted.WithSteps(reply, protocol.CapabilitiesOf(skills))
		return err
	})
	if err == nil {
		err = r.note(ctx, "planned", &p) // what is live may have changed by the next session
	}
	row.end(err)
	return p, err
}

func (r *Run) review(ctx context.Context, p plan.Plan, s plan.Step, place string, inputs, results []string, row boardRow) (verdict plan.Verdict, err error) {
	err = r.consult(ctx, request{
		place: place + "/review", kind: "review", who: "the reviewer of step " + s.ID, capability: p.Reviewer,
		text: brief{Plan: p, Step: s, Results: results}.prompt("review"), inputs: slices.Concat(inputs, results),
	}, row.follow(InReview), func(reply string) (err error) {
		verdict, err = plan.ReadVerdict(reply)
		return err
	})
	return verdict, err
}

// consult asks for a reply that read accepts. One that it refuses goes back once, with the reason.
func (r *Run) consult(ctx context.Context, q request, seen func(*protocol.Fact), read func(reply string) error) error {
	for refused := 0; ; {
		ids, err := r.ask(ctx, q, seen)
		if err != nil {
			return err
		}
		reply, err := r.text(ctx, ids)
		if err != nil {
			return err
		}
		if err = read(reply); err == nil {
			return nil
		}
		if forgiven, err := r.isForgiven(ctx, q.place); err != nil {
			return err
		} else if !forgiven {
			refused++
		}
		if refused == 2 {
			return failure("%s twice gave a reply that could not be used\n%v", q.who, err)
		}
		q.place += "/again"
		q.text, q.inputs = brief{Prompt: q.text, Results: ids, Reasons: err.Error()}.prompt("again"), slices.Concat(q.inputs, ids)
	}
}
