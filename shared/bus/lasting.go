package bus

import (
	"context"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/rules"
)

// Lasting returns the claw that a name stands for under the request's key, and registers it if it is new.
// It serves callers that keep no token. What the request declares replaces what the claw declared before.
func (b *Bus) Lasting(ctx context.Context, r protocol.ConnectRequest) (protocol.Credentials, error) {
	if err := b.Admit(ctx); err != nil {
		return protocol.Credentials{}, err
	}
	keyID, _ := Bearer(ctx)
	who := rules.LastingCredentials(b.secret, keyID, r.Name)
	return transact(ctx, b, func(t *tx) (protocol.Credentials, error) {
		declared, err := rules.NewClaw(r, who.ClawID, who.Token, t.Now)
		if err != nil {
			return who, err
		}
		switch known := t.claw(who.ClawID); {
		case known == nil:
			declared.Cursor = new(rules.Cursor)
			declared.Touch(t.config.SeenEvery, t.Now)
			t.register(declared)
		case known.Retired:
			return who, refusal.New(refusal.Unavailable, "this name's claw was silent too long and is being removed; try again shortly").After(time.Second)
		default:
			if known.Redeclare(declared) {
				t.saveClaw(known)
			}
			t.touch(known)
		}
		return who, nil
	})
}

// NoteRead notes that a lasting claw has been shown a fact, so that Sense does not tell that outcome again.
func (b *Bus) NoteRead(ctx context.Context, who protocol.Credentials, f *protocol.Fact) error {
	if f.SourceClawID != who.ClawID || f.Mode != protocol.Exclusive || !f.State.Ended() {
		return nil
	}
	return b.run(ctx, func(t *tx) error {
		c, err := t.authenticate(who)
		if err == nil && c.Cursor.Settle(f.ID) {
			t.saveClaw(c)
		}
		return err
	})
}

// noteAwaited puts a new fact on its publisher's cursor in the fact's own commit, so that no crash can part them.
func (t *tx) noteAwaited(source *rules.Claw, h *rules.Head) error {
	noted, err := source.Await(h)
	if noted {
		t.saveClaw(source)
	}
	return err
}
