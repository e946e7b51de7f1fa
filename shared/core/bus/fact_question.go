package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Answer ends a question with a person's answer.
func (c Caller) Answer(ctx context.Context, id string, r protocol.AnswerRequest) (protocol.Receipt, error) {
	var answeredAt rules.Time // in an attempt whose commit may have got through unanswered
	return transact(ctx, c.bus, func(t *tx) (none protocol.Receipt, _ error) {
		f, _ := t.Fact(id)
		if err := t.checkSeen(id); err != nil {
			return none, err
		}
		if _, err := t.current(id); err != nil {
			return none, err
		}
		var within *rules.Head
		for _, task := range t.tasks {
			within = t.Head(task)
		}
		if err := f.CheckAnswerer(t.key, t.Head(f.Parent), within); err != nil {
			return none, err
		}
		if f.State.Ended() && f.Since == answeredAt {
			return f.Receipt(t.Now), nil
		}
		if err := t.answer(f, r.Answer, protocol.Answerer{Name: r.By, Key: t.key.Named()}); err != nil {
			return none, err
		}
		answeredAt = t.Now
		t.SaveHead(f.Head)
		return f.Receipt(t.Now), nil
	})
}

// answer stages the result. Save the question's head afterwards.
func (t *tx) answer(question rules.Fact, text string, by protocol.Answerer) error {
	result, err := question.Answer(text, by, t.Now)
	if result != nil {
		_, err = t.accept(new(rules.Claw), *result, question.ResultIDs()[0], true)
	}
	return err
}

// answerByDefault answers a question whose deadline has passed, and reports whether it has a default.
func (t *tx) answerByDefault(h *rules.Head) bool {
	f, ok := t.Whole(h)
	if !ok || f.Question.Default == nil {
		return false
	}
	t.Err = cmp.Or(t.Err, t.answer(f, *f.Question.Default, protocol.Answerer{ByDefault: true}))
	return true
}

// Questions returns the open questions that a task waits for, itself or through its subtasks, of those that the key may see.
func (g Guest) Questions(ctx context.Context, id string) (ids []string, err error) {
	t := g.bus.begin(ctx)
	if err := t.checkSeen(id); err != nil {
		return nil, cmp.Or(t.Err, err)
	}
	for _, question := range t.openQuestions(t.Head(id)) {
		if t.key.Owns(question) {
			ids = append(ids, question.ID)
		}
	}
	return ids, t.Commit()
}

// openQuestions follows the waits down from a task, breadth first, for a bounded number of reads.
func (t *tx) openQuestions(top *rules.Head) (open []*rules.Head) {
	const mostRead = 500
	seen := map[string]bool{top.ID: true}
	for next := top.WaitsFor(); len(next) > 0 && len(seen) < mostRead; {
		level := t.Existing(next[:min(len(next), mostRead)])
		next = nil
		for _, h := range level {
			if !seen[h.ID] && h.IsQuestion() && h.State == protocol.Published {
				open = append(open, h)
			}
			if !seen[h.ID] {
				seen[h.ID], next = true, append(next, h.WaitsFor()...)
			}
		}
	}
	return open
}
