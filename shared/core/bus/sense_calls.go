package bus

import (
	"cmp"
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

// Awaited lists the claw's own tasks whose outcomes it has yet to be told.
func (c Call) Awaited() []string { return c.claw.Cursor.Awaited }

// BeginCall starts a call. From now on a cancel of that name means this call, and no finished one of another session.
func (c Caller) BeginCall(ctx context.Context, who protocol.Credentials, name CallName) (Call, error) {
	call := rules.Call{ID: name.id(), Since: c.bus.db.Clock().Now}
	if name.Session != "" { // a session uses an id once, so a cancel that overtook this call can mean no other
		call.Since = call.Since.Add(-rules.CancelWindow)
	}
	return transact(ctx, c.bus, func(t *tx) (Call, error) {
		claw, err := t.authenticate(who)
		if err == nil && claw.Cursor.ForgetTold(call.ID) {
			t.SaveClaw(claw)
		}
		return Call{call, claw}, err
	})
}

// CancelCall sees to it that a call uses nothing up, whether it still runs or has just been answered.
func (c Caller) CancelCall(ctx context.Context, who protocol.Credentials, name CallName) error {
	err := c.bus.run(ctx, func(t *tx) error {
		claw, err := t.authenticate(who)
		if err == nil {
			claw.Cursor.Cancel(name.id(), t.Now)
			t.SaveClaw(claw)
		}
		return err
	})
	c.bus.waiters.wake("", rules.Fact{}, func(w *waiter) bool { return w.claw == who.ClawID })
	return err
}

// NoteRead notes that a call has shown its claw a fact, so that Sense does not tell that outcome again.
func (c Caller) NoteRead(ctx context.Context, call Call, f *protocol.Fact) error {
	if cmp.Or(f.ReplayedBy, f.SourceClawID) != call.claw.ID || f.Mode != protocol.Exclusive && f.Question == nil || !f.State.Ended() {
		return nil
	}
	return c.bus.moveCursor(ctx, call, func(cursor *rules.Cursor) (rules.Telling, bool) {
		return rules.Telling{Outcomes: []string{f.ID}}, cursor.Settle(f.ID)
	})
}

// moveCursor commits a move together with what it takes to undo it.
func (b *Bus) moveCursor(ctx context.Context, call Call, move func(*rules.Cursor) (told rules.Telling, moved bool)) error {
	return b.run(ctx, func(t *tx) error {
		claw := t.Claw(call.claw.ID)
		if claw == nil || claw.Cursor.IsCancelled(call.Call) {
			return nil
		}
		if told, moved := move(claw.Cursor); moved {
			claw.Cursor.NoteTold(call.Call, told, t.Now)
			t.SaveClaw(claw)
		}
		return nil
	})
}
