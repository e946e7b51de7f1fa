package supervisor

import (
	"context"
	"io"
	"slices"

	"factbus/shared/agents/plan"
	"factbus/shared/agents/reasoning"
	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/content"
)

// answer is the writer's, or without one the results of the last steps. It has the files of both.
func (r *Run) answer(ctx context.Context, p plan.Plan, done []Result) (answer protocol.Draft, _ error) {
	var all, last, written []string
	for _, result := range done {
		if all = append(all, result.IDs...); p.IsLast(result.Step) {
			last = append(last, result.IDs...)
		}
	}
	if p.Writer != plan.Nobody {
		var err error
		row := r.Board.add(Row{Name: "(answer)", Capability: p.Writer})
		written, err = r.ask(ctx, request{
			place: "write", kind: "write", who: "the writer", capability: p.Writer, text: brief{Plan: p, Done: done}.prompt("write"), inputs: all,
		}, row.follow(Working))
		if row.end(err); err != nil {
			return answer, err
		}
	}
	results, err := r.bus.BulkResults(ctx, &protocol.Fact{ResultIDs: slices.Concat(written, last)})
	if err != nil {
		return answer, err
	}
	parts := results
	if p.Writer != plan.Nobody {
		parts = results[:len(written)]
	}
	if answer.Files = filesOf(results, parts); len(answer.Files) > protocol.MaxFiles {
		return answer, failure("the last steps left %d files, and an answer has at most %d; add a step that packs them", len(answer.Files), protocol.MaxFiles)
	}
	if err = r.combine(ctx, &answer, parts); err == nil && p.Writer != plan.Nobody {
		err = r.stripReasoning(ctx, &answer)
	}
	return answer, err
}

// filesOf gathers the results' files. A binary payload is among them, unless it is all of the answer.
func filesOf(results, parts []*protocol.Fact) []protocol.File {
	var folder payload.Folder
	for _, f := range results {
		folder.Add(f.Files...)
		if isAll := len(parts) == 1 && f == parts[0]; !isAll && f.PayloadFile != nil && !f.PayloadFile.IsText() {
			folder.Add(*f.PayloadFile)
		}
	}
	return folder.Files
}

// combine makes one payload of results: the only one as it is, or else the text of them all, which is never in memory at once.
func (r *Run) combine(ctx context.Context, answer *protocol.Draft, parts []*protocol.Fact) error {
	if len(parts) == 1 {
		answer.Payload, answer.PayloadFile = parts[0].Payload, parts[0].PayloadFile
		return nil
	}
	from, to := io.Pipe()
	defer from.Close()
	go func() { to.CloseWithError(r.writeTexts(ctx, to, parts)) }()
	joined, err := content.Read(from)
	if err != nil {
		return err
	}
	defer joined.Close()
	return r.bus.For(r.ID).SetInput(ctx, answer, joined)
}

func (r *Run) writeTexts(ctx context.Context, to io.Writer, parts []*protocol.Fact) (err error) {
	for i := 0; i < len(parts) && err == nil; i++ {
		if i > 0 {
			_, _ = io.WriteString(to, "\n\n") // the next write fails too
		}
		if whole := parts[i].PayloadFile; whole != nil && whole.IsText() {
			err = r.bus.Download(ctx, *whole, to)
		} else {
			_, err = io.WriteString(to, payload.Text(payload.Without(parts[i].Payload, protocol.WholeField)))
		}
	}
	return err
}

// stripReasoning serves a writer that is a command or a webhook, whose worker passes on all that its model gave. No model gives bulk.
func (r *Run) stripReasoning(ctx context.Context, answer *protocol.Draft) error {
	text := payload.Text(answer.Payload)
	if whole := answer.PayloadFile; whole != nil {
		if !whole.IsText() || whole.Size > client.BulkBytes || whole.FactID == "" {
			return nil
		}
		data, err := r.bus.ReadFile(ctx, *whole)
		if err != nil {
			return err
		}
		text = string(data)
	}
	switch stripped, err := reasoning.Strip(text); {
	case stripped == text:
	case err != nil || stripped == "":
		return failure("the writer gave reasoning, and no answer")
	default:
		answer.Payload, answer.PayloadFile = payload.OfOutput([]byte(stripped)), nil
	}
	return nil
}

// text reads result facts as one text.
func (r *Run) text(ctx context.Context, ids []string) (string, error) {
	results, err := r.bus.Results(ctx, &protocol.Fact{ResultIDs: ids})
	return payload.Text(client.Joined(results)), err
}
