package a2abus

import (
	"cmp"
	"context"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/a2aparts"
)

const (
	longestID      = 200 // bytes, so that a message's or a context's fits a fact's keys
	mostReferences = 100 // each costs a read
)

func (a agent) SendMessage(ctx context.Context, r *a2a.SendMessageRequest) (_ a2a.SendMessageResult, err error) {
	defer a.translate(ctx, &err)
	start := time.Now()
	f, err := a.publish(ctx, r, false)
	config := cmp.Or(r.Config, new(a2a.SendMessageConfig))
	for waits := !config.ReturnImmediately; err == nil && waits && !f.State.Ended(); {
		f, waits, err = a.wait(ctx, f)
		// A function has one wait, for the rate limit and the result.
		waits = waits && (a.home == OneMachine || time.Since(start) < protocol.MaxWaitSeconds*time.Second)
	}
	if err != nil {
		return nil, err
	}
	return a.withArtifacts(ctx, f, config.HistoryLength)
}

// publish returns the message's fact, which is the first one if the message came before.
func (a agent) publish(ctx context.Context, r *a2a.SendMessageRequest, streams bool) (*protocol.Fact, error) {
	if err := a.check(ctx, r); err != nil {
		return nil, err
	}
	if r.Message.TaskID != "" {
		return a.answer(ctx, r.Message)
	}
	capability, nobody := skillFor(ctx, a.as.Guest, cmp.Or(a.capability, skillIn(r.Message.Metadata), skillIn(r.Metadata)))
	if nobody != nil && refusal.CodeOf(nobody) != refusal.NotFound {
		return nil, nobody
	}
	draft := a.draft(capability, r.Message)
	draft.Stream = streams
	if nobody != nil { // a repeat is still answered when its worker has gone
		id, _ := rules.Draft{Draft: draft, Key: a.as.Key()}.ID(0)
		if _, err := a.as.Fact(ctx, id, 0); err != nil {
			return nil, refuse(a2a.ErrInvalidParams, "%s", nobody)
		}
	}
	draft, err := a.storeParts(ctx, draft, r.Message)
	if err != nil {
		return nil, err
	}
	f, err := a.as.PublishWithin(ctx, protocol.PublishRequest{Draft: draft, SourceClawID: a.who.ClawID, Token: a.who.Token}, a.patience())
	if refusal.CodeOf(err) == refusal.Conflict {
		return nil, refuse(a2a.ErrInvalidParams, "messageId %q was used for another message; give each message its own", r.Message.ID)
	}
	return f, err
}

// patience is how long a call waits out the publish rate limit.
func (a agent) patience() time.Duration {
	if a.home == Function {
		return protocol.MaxWaitSeconds * time.Second
	}
	return time.Hour
}

func (a agent) check(ctx context.Context, r *a2a.SendMessageRequest) error {
	m, config := r.Message, cmp.Or(r.Config, new(a2a.SendMessageConfig))
	switch {
	case m == nil || m.ID == "" || !a2aparts.AreValid(m.Parts):
		return refuse(a2a.ErrInvalidParams, "a message with a messageId and at least one part is required")
	case m.Role != a2a.MessageRoleUser && m.Role != a2a.MessageRoleAgent:
		return refuse(a2a.ErrInvalidParams, "the message's role must be ROLE_USER")
	case len(m.ID) > longestID || len(m.ContextID) > longestID:
		return refuse(a2a.ErrInvalidParams, "messageId and contextId must be text of at most %d bytes", longestID)
	case len(m.ReferenceTasks) > mostReferences:
		return refuse(a2a.ErrInvalidParams, "referenceTaskIds may name at most %d tasks", mostReferences)
	case config.PushConfig != nil:
		return noPush()

	}
	for _, id := range m.ReferenceTasks {
		if _, err := (agent{as: a.as, who: a.who}).fact(ctx, id); err != nil { // it may be another agent's
			return err
		}
	}
	return checkHistoryLength(config.HistoryLength)
}

func skillIn(metadata map[string]any) string {
	skill, _ := metadata["skill"].(string)
	id, _ := metadata["skillId"].(string)
	return cmp.Or(skill, id)
}

func (a agent) draft(capability string, m *a2a.Message) protocol.Draft {
	d := protocol.Draft{
		Type: protocol.RequestType(capability),
		Kind: protocol.Request,

		NeedCapabilities: []string{capability},
		IdempotencyKey:   a.messageKey(capability, m.ID),
	}
	if m.ContextID != "" {
		d.Type, d.SubjectKey = a.threadOf(m.ContextID), m.ContextID
	}

	return d
}
