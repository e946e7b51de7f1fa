package batch

import (
	"cmp"
	"context"
	"path/filepath"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// Outcome is what became of an item, or of the step after them all. It has a Result or an Error.
type Outcome struct {
	Item
	Then   string `json:"then,omitzero"`
	FactID string `json:"fact_id,omitzero"`
	// Result is a string for text, and otherwise the payload. It is a list if the task has several results, and null if it has none.
	Result protocol.JSON `json:"result,omitzero"`
	// Files include a result that is binary or very long, of which Result has only the start.
	Files      []protocol.File `json:"files,omitzero"`
	Error      string          `json:"error,omitzero"`
	DeadReason protocol.Reason `json:"dead_reason,omitzero"`
	Usage      protocol.Usage  `json:"usage,omitzero"`

	wasOver bool
}

func (o Outcome) line() []byte { return append(jsonio.Encode(o), '\n') }

func (p *Progress) count(o Outcome) {
	p.Tokens.Add(int64(o.Usage.Tokens()))
	if o.Error != "" {
		p.Failed.Add(1)
	}
	if o.DeadReason == protocol.BudgetSpent {
		p.OverBudget.Add(1)
	}
	if o.wasOver {
		p.Earlier.Add(1)
	}
	p.Done.Add(1)
}

func (b *Batch) outcomeOf(ctx context.Context, task *protocol.Fact, wasOver bool, folder string) (Outcome, error) {
	o := Outcome{FactID: task.ID, Usage: task.Usage, wasOver: wasOver}
	if task.State == protocol.Dead {
		o.Error, o.DeadReason = cmp.Or(task.LastError, string(task.DeadReason)), task.DeadReason
		return o, nil
	}
	defer b.transfers.take()()
	results, err := b.bus.BulkResults(ctx, task)
	if err != nil {
		return o, err
	}
	var files payload.Folder
	values := make([]protocol.JSON, len(results))
	for i, result := range results {
		if result.PayloadFile != nil && result.PayloadFile.Size <= client.BulkBytes {
			if result, err = b.bus.Whole(ctx, result); err != nil {
				return o, err
			}
		}
		files.Add(result.Attachments()...)
		values[i] = valueOf(payload.Without(result.Payload, protocol.WholeField))
	}
	switch o.Files = files.Files; len(values) {
	case 0:
		o.Result = protocol.JSON("null")
	case 1:
		o.Result = values[0]
	default:
		o.Result = jsonio.Encode(values)
	}
	if b.config.SaveTo != "" && len(o.Files) > 0 {
		err = b.bus.Save(ctx, filepath.Join(b.config.SaveTo, folder), o.Files)
	}
	return o, err
}

func valueOf(p protocol.JSON) protocol.JSON {
	if text := payload.Text(p); text != string(p) {
		return jsonio.Encode(text)
	}
	return p
}
