package supervisor

import (
	"context"
	"slices"

	"factbus/shared/client"
	"factbus/shared/jsonio"
	"factbus/shared/payload"
	"factbus/shared/plan"
	"factbus/shared/protocol"
	"factbus/shared/reasoning"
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
	q := request{place: "plan", kind: "plan", who: "the planner", capability: r.wanted.Planner, text: brief{Plan: r.wanted, Skills: skills}.prompt("plan")}
	row := r.Board.add(Row{Name: "(plan)", Capability: q.capability})
	err = r.consult(ctx, q, row.follow(Working), func(reply string) (err error) {
		p, err = r.wanted.WithSteps(reply, protocol.CapabilitiesOf(skills))
		return err
	})
	if err == nil {
		err = r.note(ctx, "planned", &p) // what is live may have changed by the next sitting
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
	for again := false; ; again = true {
		ids, err := r.ask(ctx, q, seen)
		if err != nil {
			return err
		}
		reply, err := Text(ctx, r.bus, ids)
		if err != nil {
			return err
		}
		if err = read(reply); err == nil {
			return nil
		}
		if again {
			return failure("%s twice gave a reply that could not be used\n%v", q.who, err)
		}
		q.place += "/again"
		q.text, q.inputs = brief{Prompt: q.text, Results: ids, Reasons: err.Error()}.prompt("again"), slices.Concat(q.inputs, ids)
	}
}

// answer is the writer's, or without one the results of the last steps.
func (r *Run) answer(ctx context.Context, p plan.Plan, done []Result) (protocol.JSON, error) {
	var ids []string
	for _, result := range done {
		if p.Writer != plan.Nobody || p.IsLast(result.Step) {
			ids = append(ids, result.IDs...)
		}
	}
	if p.Writer != plan.Nobody {
		var err error
		row := r.Board.add(Row{Name: "(answer)", Capability: p.Writer})
		ids, err = r.ask(ctx, request{
			place: "write", kind: "write", who: "the writer", capability: p.Writer, text: brief{Plan: p, Done: done}.prompt("write"), inputs: ids,
		}, row.follow(Working))
		if row.end(err); err != nil {
			return nil, err
		}
	}
	results, err := r.bus.Results(ctx, &protocol.Fact{ResultIDs: ids})
	if err != nil {
		return nil, err
	}
	switch whole := client.Joined(results); {
	case len(results) > 1 && len(whole) > protocol.MaxPayloadBytes:
		return jsonio.Encode(overflow{ids}), nil
	case p.Writer != plan.Nobody:
		return withoutReasoning(whole)
	default:
		return whole, nil
	}
}

// withoutReasoning serves a writer that is a command or a webhook, whose worker passes on all that its model gave.
func withoutReasoning(written protocol.JSON) (protocol.JSON, error) {
	text := payload.Text(written)
	answer, err := reasoning.Strip(text)
	switch {
	case answer == text:
		return written, nil
	case err != nil || answer == "":
		return nil, failure("the writer gave reasoning, and no answer")
	}
	return payload.OfOutput([]byte(answer)), nil
}

// overflow stands for an answer that no fact could hold.
type overflow struct {
	IDs []string `json:"result_fact_ids"`
}

// Text reads result facts as one text.
func Text(ctx context.Context, bus *client.Client, ids []string) (string, error) {
	results, err := bus.Results(ctx, &protocol.Fact{ResultIDs: ids})
	return payload.Text(client.Joined(results)), err
}
