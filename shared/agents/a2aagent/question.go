package a2aagent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/protocol"
	"factbus/shared/worker"
)

const inputRequired = "input_required"

// converse sends the task, and then a person's answer to each question that the agent has.
// If the task runs again, the agent starts anew, and a question that it asks again gets the answer that was given.
func (a *Agent) converse(ctx context.Context, task *worker.Task, remote *remoteTask) error {
	m, err := a.message(ctx, task)
	for turn := 1; err == nil; turn++ {
		if err = a.follow(ctx, task, m, remote); err != nil || remote.state != inputRequired || remote.id == "" {
			return err
		}
		var answer string
		answer, err = task.AskPerson(ctx, cmp.Or(strings.TrimSpace(remote.questionText()), a.Name+" needs more input."), protocol.Question{})
		m = &a2a.Message{
			ID: fmt.Sprintf("%s-%d-%d", task.ID, task.Attempt, turn), TaskID: a2a.TaskID(remote.id), ContextID: remote.contextID,
			Role: a2a.MessageRoleUser, Parts: a2a.ContentParts{a2a.NewTextPart(answer)},
		}
		if err == nil {
			remote.goOn()
		}
	}
	return err
}

// questionText is the status's message. Some agents put the question in an artifact or an earlier message instead.
func (t *remoteTask) questionText() string {
	switch {
	case len(t.note) > 0:
		return t.noteText()
	case len(t.artifacts) > 0:
		return textOf(t.artifacts[len(t.artifacts)-1].parts)
	}
	return textOf(slices.Concat(t.said...))
}

// goOn readies the task for what follows an answer. What the agent said on the way to its question is no part of the result.
func (t *remoteTask) goOn() {
	t.state, t.note, t.said, t.missed, t.answeredStamp = "working", nil, nil, false, t.stamp
}

// isStale reports whether a status is the one that has been answered, which an agent may show until it has taken the answer up.
func (t *remoteTask) isStale(s *status) bool {
	t.stamp = fmt.Sprint(s.Timestamp, s.Message.MessageID)
	return (s.Timestamp != nil || s.Message.MessageID != nil) && t.stamp == t.answeredStamp && plainName(s.State, "task_state_") == inputRequired
}
