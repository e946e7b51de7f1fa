package bus

import (
	"context"
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Lasting returns the claw that a name stands for under the request's key, and registers it if it is new.
// It serves callers that keep no token. What the request declares replaces what the claw declared before.
func (c Caller) Lasting(ctx context.Context, r protocol.ConnectRequest) (protocol.Credentials, error) {
	connection, err := c.lasting(ctx, r, new(rules.Cursor))
	return protocol.Credentials{ClawID: connection.ClawID, Token: connection.Token}, err
}

func (c Caller) lasting(ctx context.Context, r protocol.ConnectRequest, cursor *rules.Cursor) (none protocol.Connection, _ error) {
	owner := c.bus.key.ID
	if cursor == nil { // so that it never shares a name with a claw that senses
		owner += "/connect"
	}
	who := rules.LastingCredentials(c.bus.db.Secret, owner, r.Name)
	return transact(ctx, c.bus, func(t *tx) (protocol.Connection, error) {
		declared, err := rules.NewClaw(r, t.key, who.ClawID, who.Token, t.Now)
		if err != nil {
			return none, err
		}
		known := t.Claw(who.ClawID)
		switch {
		case known == nil:
			known, declared.Cursor = declared, cursor
			t.register(known)
		case known.Retired:
			return none, refusal.New(refusal.Unavailable, "this name's claw has retired and is being removed; try again shortly").After(time.Second)
		default:
			if known.Redeclare(declared) {
				t.SaveClaw(known)
			}
			t.touch(known)
		}
		return t.connection(known, who.Token), nil
	})
}

// noteAwaited puts a new fact on its publisher's cursor in the fact's own commit, so that no crash can part them.
func (t *tx) noteAwaited(source *rules.Claw, h *rules.Head) error {
	noted, err := source.Await(h)
	if noted {
		t.SaveClaw(source)
	}
	return err
}
