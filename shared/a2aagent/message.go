package a2aagent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/a2aparts"
	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/rules"
	"factbus/shared/worker"
)

func (a *Agent) message(task *worker.Task) *a2a.Message {
	thread, inThread := strings.CutPrefix(task.Type, client.ThreadPrefix)
	if !inThread {
		thread = task.ID // a thread that goes on from this task will have this name
	}
	m := &a2a.Message{
		ID:        fmt.Sprintf("%s-%d", task.ID, task.Attempt),
		ContextID: "factbus-" + rules.DeriveID("context", thread),
		Role:      a2a.MessageRoleUser,
		Parts:     partsOf(task),
	}
	if i := slices.IndexFunc(task.NeedCapabilities, func(c string) bool { return slices.Contains(a.Skills, c) }); i >= 0 {
		m.SetMeta("skill", task.NeedCapabilities[i])
	}
	return m
}

// partsOf writes the inputs into a task's text where it can, since many agents read only the first part.
func partsOf(task *worker.Task) a2a.ContentParts {
	parts := a2aparts.Of(task.Payload)
	isText := len(parts) == 1 && isBareText(parts[0])
	prompt := worker.Task{Fact: task.Fact}
	for _, input := range task.Inputs {
		if more := a2aparts.Of(input.Payload); isText && len(more) == 1 && a2aparts.IsBare(more[0]) {
			prompt.Inputs = append(prompt.Inputs, input)
		} else {
			parts = append(parts, more...)
		}
	}
	if isText {
		parts[0] = a2a.NewTextPart(prompt.Prompt())
	}
	return parts
}

func isBareText(p *a2a.Part) bool { return a2aparts.IsBare(p) && p.Data() == nil }

// resultOf is a completed task's artifacts, or else the last thing that the agent said.
func resultOf(task *a2a.Task) protocol.JSON {
	var parts a2a.ContentParts
	for _, artifact := range task.Artifacts {
		if artifact != nil {
			parts = append(parts, joinText(artifact.Parts, "")...) // a streamed text comes in chunks
		}
	}
	for _, m := range slices.Backward(append(task.History, task.Status.Message)) {
		if len(parts) == 0 && m != nil && m.Role != a2a.MessageRoleUser {
			parts = m.Parts
		}
	}
	if parts = joinText(parts, "\n\n"); len(parts) == 0 {
		return payload.OfText("")
	}
	return a2aparts.Payload(parts)
}

func joinText(parts a2a.ContentParts, between string) (joined a2a.ContentParts) {
	for _, part := range parts {
		switch last := len(joined) - 1; {
		case part == nil:
		case last >= 0 && isBareText(joined[last]) && isBareText(part):
			joined[last] = a2a.NewTextPart(joined[last].Text() + between + part.Text())
		default:
			joined = append(joined, part)
		}
	}
	return joined
}

// noteOf is what the agent says about a task's state.
func noteOf(task *a2a.Task) string {
	if task.Status.Message == nil || len(task.Status.Message.Parts) == 0 {
		return ""
	}
	return payload.Text(a2aparts.Payload(joinText(task.Status.Message.Parts, " ")))
}
