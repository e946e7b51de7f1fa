package bus

import (
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// CallName is how a lasting claw's host names a request, in the request and in its cancel.
type CallName struct {
	Session string // "" if the host names none
	ID      string
}

func (n CallName) id() string { return protocol.DeriveID("call", n.Session, n.ID) }

// Call is a request that may move its claw's cursor, unless it is cancelled.
type Call struct {
	rules.Call
	claw *rules.Claw
}

// BeginCall starts a call. From now on a cancel of that name means this call, and no finished one of another session.
func (a Agent) BeginCall(ctx context.Context, who protocol.Credentials, name CallName) (Call, error) {
	call := rules.Call{ID: name.id(), Since: a.bus.db.Clock().Now}
	if name.Session != "" { // a session uses an id once, so a cancel that overtook this call can mean no other
		call.Since = call.Since.Add(-rules.CancelWindow)
	}
	return transact(ctx, a.bus, func(t *tx) (Call, error) {
		c, err := t.authenticate(who)
		if err == nil && c.Cursor.ForgetTold(call.ID) {
			t.SaveClaw(c)
		}
		return Call{call, c}, err
	})
}

// CancelCall sees to it that a call uses nothing up, whether it still runs or has just been answered.
func (a Agent) CancelCall(ctx context.Context, who protocol.Credentials, name CallName) error {
	err := a.bus.run(ctx, func(t *tx) error {
		c, err := t.authenticate(who)
		if err == nil {
			c.Cursor.Cancel(name.id(), t.Now)
			t.SaveClaw(c)
		}
		return err
	})
	a.bus.waiters.wake("", rules.Fact{}, func(w *waiter) bool { return w.claw == who.ClawID })
	return err
}

// NoteRead notes that a call has shown its claw a fact, so that Sense does not tell that outcome again.
func (a Agent) NoteRead(ctx context.Context, call Call, f *protocol.Fact) error {
	if f.SourceClawID != call.claw.ID || f.Mode != protocol.Exclusive || !f.State.Ended() {
		return nil
	}
	return a.bus.moveCursor(ctx, call, func(c *rules.Cursor) (rules.Telling, bool) {
		return rules.Telling{Outcomes: []string{f.ID}}, c.Settle(f.ID)
	})
}

// moveCursor commits a move together with what it takes to undo it.
func (b *Bus) moveCursor(ctx context.Context, call Call, move func(*rules.Cursor) (told rules.Telling, moved bool)) error {
	return b.run(ctx, func(t *tx) error {
		c := t.Claw(call.claw.ID)
		if c == nil || c.Cursor.IsCancelled(call.Call) {
			return nil
		}
		if told, moved := move(c.Cursor); moved {
			c.Cursor.NoteTold(call.Call, told, t.Now)
			t.SaveClaw(c)
		}
		return nil
	})
}
