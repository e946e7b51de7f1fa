package mcpbus

import (
	"cmp"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

type questionArguments struct {
	Text string `json:"text"`
	protocol.Question
	ParentID    string   `json:"parent_fact_id"`
	WaitSeconds *float64 `json:"wait_seconds"`
}

// askPerson waits for as long as one call may. The model then goes on waiting with query or sense.
func (c caller) askPerson(in questionArguments) (any, error) {
	f, err := c.publishDraft(protocol.Draft{Payload: payload.OfText(in.Text), Question: &in.Question, ParentID: in.ParentID})
	if err != nil {
		return nil, err
	}
	return c.read(f.ID, min(*cmp.Or(in.WaitSeconds, new(float64(protocol.MaxWaitSeconds))), protocol.MaxWaitSeconds))
}

// attemptOf returns the current attempt of a task that is held with the caller's key, or nil. A model knows nothing of attempts.
func (c caller) attemptOf(id string) *int {
	if id == "" {
		return nil
	}
	if f, err := c.as.Fact(c.ctx, id, 0); err == nil && f.State == protocol.Claimed && f.HolderKey.ID == c.as.Key().ID {
		return &f.Attempt
	}
	return nil
}
