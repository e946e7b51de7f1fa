package supervisor

import (
	"context"

	"factbus/shared/agents/plan"
	"factbus/shared/agents/reasoning"
	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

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
	whole, fits, err := r.asOnePayload(ctx, ids)
	switch {
	case err != nil:
		return nil, err
	case !fits:
		return jsonio.Encode(overflow{ids}), nil
	case p.Writer != plan.Nobody:
		return withoutReasoning(whole)
	}
	return whole, nil
}

// asOnePayload joins results, and reads no further once they cannot fit.
func (r *Run) asOnePayload(ctx context.Context, ids []string) (whole protocol.JSON, fits bool, _ error) {
	var results []*protocol.Fact
	size := 0
	for _, id := range ids {
		f, err := r.bus.Fact(ctx, id)
		if err != nil {
			return nil, false, err
		}
		if size += len(payload.Text(f.Payload)); size > protocol.MaxPayloadBytes {
			return nil, false, nil
		}
		results = append(results, f)
	}
	whole = client.Joined(results)
	return whole, len(whole) <= protocol.MaxPayloadBytes, nil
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
