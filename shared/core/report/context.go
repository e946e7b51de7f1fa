package report

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// A reference is what Context keeps of a fact, since its payload may be large.
type reference struct {
	id      string
	results []string
	files   []protocol.File
}

func referenceTo(f *protocol.Fact) reference {
	files := f.Files
	if f.PayloadFile != nil && !f.PayloadFile.IsText() {
		files = f.Attachments()
	}
	return reference{f.ID, f.ResultIDs, files}
}

// Context lists what a task refers to.
func (rp Basic) Context(ctx context.Context, id string) (c protocol.Context, _ error) {
	task, err := rp.guest.Fact(ctx, id, 0)
	if err != nil {
		return c, err
	}
	ids, ok := payload.Inputs(task.Payload)
	if !ok {
		return c, refusal.New(refusal.Invalid, "the payload's %s must be a list of fact ids", protocol.InputsField)
	}
	named, err := rp.references(ctx, ids)
	if err != nil {
		return c, refusal.Within("an input could not be read", err)
	}
	turns, err := rp.earlierTurns(ctx, task)
	if err != nil {
		return c, err
	}
	var resultIDs []string
	for _, r := range slices.Concat(named, turns) {
		resultIDs = append(resultIDs, r.results...)
	}
	results, err := rp.references(ctx, resultIDs)
	if err != nil {
		return c, err
	}

	c = protocol.Context{Inputs: []string{}, History: []protocol.TurnIDs{}}
	folder := payload.Folder{Files: []protocol.File{}}
	folder.Add(referenceTo(task).files...)
	takeResults := func(of reference) (taken []reference) {
		taken, results = results[:len(of.results)], results[len(of.results):]
		return taken
	}
	for _, input := range named {
		standing := takeResults(input)
		if len(standing) == 0 {
			standing = []reference{input}
		}
		for _, r := range standing {
			c.Inputs = append(c.Inputs, r.id)
			folder.Add(r.files...)
		}
	}
	for _, turn := range turns { // newest first, so that the latest version of a file keeps its name
		c.History = append(c.History, protocol.TurnIDs{Task: turn.id, Results: turn.results})
		for _, r := range slices.Concat(takeResults(turn), []reference{turn}) {
			folder.Add(r.files...)
		}
	}
	slices.Reverse(c.History)
	c.Files = folder.Files
	return c, nil
}

func (rp Basic) references(ctx context.Context, ids []string) ([]reference, error) {
	if len(ids) > protocol.MaxContextFacts {
		return nil, refusal.New(refusal.TooLarge, "a task's inputs and history are limited to %d facts; split the task", protocol.MaxContextFacts)
	}
	found := make([]reference, len(ids))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(16)
	for i, id := range ids {
		reads.Go(func() error {
			f, err := rp.guest.Fact(ctx, id, 0)
			if err == nil {
				found[i] = referenceTo(f)
			}
			return err
		})
	}
	return found, reads.Wait()
}

// earlierTurns lists them newest first. A thread that is named by a fact's id goes on from that fact.
func (rp Basic) earlierTurns(ctx context.Context, of *protocol.Fact) (turns []reference, _ error) {
	name := protocol.ThreadOf(of.Type)
	counts := func(f *protocol.Fact) bool { return f.Sequence < of.Sequence && len(f.ResultIDs) > 0 }
	for q, more := (protocol.Query{Type: of.Type, State: protocol.Resolved}), name != ""; more; more = q.Cursor != "" {
		page, err := rp.Query(ctx, q)
		if err != nil {
			return nil, err
		}
		for _, f := range page.Items {
			if counts(f) {
				turns = append(turns, referenceTo(f))
			}
		}
		if q.Cursor = page.Next; len(turns) > protocol.MaxTurns {
			return nil, refusal.New(refusal.TooLarge, "thread %s has more than %d turns, which is the most that a worker reads; start another", name, protocol.MaxTurns)
		}
	}
	if protocol.IsID(name) {
		if first, err := rp.guest.Fact(ctx, name, 0); err == nil && counts(first) {
			turns = append(turns, referenceTo(first))
		} else if err != nil && refusal.CodeOf(err) != refusal.NotFound {
			return nil, err
		}
	}
	return turns, nil
}
