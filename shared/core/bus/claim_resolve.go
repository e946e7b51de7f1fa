package bus

import (
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Resolve finishes a fact and publishes its results, together or not at all.
func (a Agent) Resolve(ctx context.Context, id string, r protocol.ResolveRequest) (protocol.Receipt, error) {
	drafts, err := rules.CheckResults(r.Results, r.ClawID, id)
	if err != nil {
		return protocol.Receipt{}, err
	}
	var needed []store.Key
	for _, d := range drafts {
		needed = append(needed, draftKeys(d, id)...)
	}
	return a.bus.work(ctx, r.Credentials, id, "resolve", func(t *tx, claw *rules.Claw, h *rules.Head) error {
		switch repeat, err := h.Resolve(r.Hold, len(drafts), t.Now); {
		case err != nil:
			return err
		case repeat:
			return h.CheckRepeatedResults(drafts, t.Results(h))
		}
		for i, d := range drafts { // before anything is staged, since a penalty makes what is staged stand
			if err := t.checkSchema(claw, d); err != nil {
				return rules.InResult(i, err)
			}
		}
		for i, resultID := range h.ResultIDs() {
			if _, err := t.accept(claw, drafts[i], resultID, true); err != nil {
				return rules.InResult(i, err)
			}
		}
		return nil
	}, needed...)
}
