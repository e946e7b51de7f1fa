package a2aagent

import (
	"context"
	"fmt"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/support/a2aparts"
	"factbus/shared/worker"
)

func (a *Agent) message(ctx context.Context, task *worker.Task) (*a2a.Message, error) {
	files, err := fileParts(ctx, task)
	if err != nil {
		return nil, err
	}
	m := &a2a.Message{
		ID:        fmt.Sprintf("%s-%d", task.ID, task.Attempt),
		ContextID: a.takeContext(task),
		Role:      a2a.MessageRoleUser,
		Parts:     a2aparts.WithFiles(partsOf(task), files),
	}
	if earlier := retell(task.History); m.ContextID == "" && earlier != "" {
		m.Parts = joinText(append(a2a.ContentParts{a2a.NewTextPart(earlier)}, m.Parts...), "")
	}
	if i := slices.IndexFunc(task.NeedCapabilities, func(c string) bool { return slices.Contains(a.Skills, c) }); i >= 0 {
		m.SetMeta("skill", task.NeedCapabilities[i])
	}
	return m, nil
}

// partsOf writes the inputs into a task's text where it can, since many agents read only the first part.
func partsOf(task *worker.Task) a2a.ContentParts {
	parts := a2aparts.Of(task.Payload)
	onlyText := len(parts) == 1 && isBareText(parts[0])
	prompt := worker.Task{Fact: task.Fact}
	for _, input := range task.Inputs {
		if more := a2aparts.Of(input.Payload); onlyText && len(more) == 1 && a2aparts.IsBare(more[0]) {
			prompt.Inputs = append(prompt.Inputs, input)
		} else {
			parts = append(parts, more...)
		}
	}
	if onlyText {
		parts[0] = a2a.NewTextPart(prompt.Prompt())
	}
	return parts
}

func isBareText(p *a2a.Part) bool { return a2aparts.IsBare(p) && p.Data() == nil }
