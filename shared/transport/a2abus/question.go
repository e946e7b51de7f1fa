package a2abus

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/core/report"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/a2aparts"
)

// This file is A2A's input-required: a task is in that state while it waits for the answer to a question.

// openQuestion returns nil if the task waits for none that the key may see.
func (a agent) openQuestion(ctx context.Context, f *protocol.Fact) (*protocol.Fact, error) {
	if len(f.WaitsFor) == 0 {
		return nil, nil
	}
	ids, err := a.as.Questions(ctx, f.ID)
	if len(ids) == 0 {
		return nil, err
	}
	return a.as.Fact(ctx, ids[0], 0)
}

func (a agent) askingStatus(ctx context.Context, f, question *protocol.Fact) (a2a.TaskStatus, error) {
	parts, err := a.partsOf(ctx, question, new(a.as.MostInAnAnswer()))
	if err != nil {
		return a2a.TaskStatus{}, err
	}
	choices := question.Question.Choices
	if question.Question.Approval {
		choices = []string{"yes", "no"}
	}
	if len(choices) > 0 {
		parts = append(parts, a2a.NewTextPart("Answer with one of: "+strings.Join(choices, ", ")))
	}
	status := a2a.TaskStatus{State: a2a.TaskStateInputRequired, Timestamp: timeOf(question.StateSince)}
	status.Message = a2a.NewMessageForTask(a2a.MessageRoleAgent, a2a.TaskInfo{TaskID: a2a.TaskID(f.ID), ContextID: contextOf(f)}, parts...)
	status.Message.ID = question.ID
	return status, nil
}

// answer takes a task's later message as the answer to its open question, unless that message has answered one already.
func (a agent) answer(ctx context.Context, m *a2a.Message) (*protocol.Fact, error) {
	f, err := a.fact(ctx, m.TaskID)
	if err != nil {
		return nil, err
	}
	if m.ContextID != "" && m.ContextID != contextOf(f) {
		return nil, refuse(a2a.ErrInvalidParams, "task %s belongs to another context", f.ID)
	}
	question, err := a.openQuestion(ctx, f)
	if err != nil {
		return nil, err
	}
	sender := "A2A message " + m.ID
	asked, err := report.BasicFor(a.as.Guest).Query(ctx, protocol.Query{Type: protocol.QuestionType, ParentID: cmp.Or(question, &protocol.Fact{ParentID: f.ID}).ParentID})
	rest, files := a2aparts.TakeFiles(m.Parts)
	switch {
	case err != nil, slices.ContainsFunc(asked.Items, func(q *protocol.Fact) bool { return q.AnsweredBy != nil && q.AnsweredBy.Name == sender }):
		return f, err
	case question == nil:
		return nil, refuse(a2a.ErrUnsupportedOperation, "a task takes another message only while it needs input; to go on, send its contextId without a taskId")
	case len(files) > 0:
		return nil, refuse(a2a.ErrUnsupportedContentType, "an answer is text, and takes no file")
	}
	_, err = a.as.Answer(ctx, question.ID, protocol.AnswerRequest{Answer: payload.Text(a2aparts.Payload(rest)), By: sender})
	if refusal.CodeOf(err) == refusal.WrongState {
		return nil, refuse(a2a.ErrUnsupportedOperation, "%v", err)
	}
	return f, err
}
