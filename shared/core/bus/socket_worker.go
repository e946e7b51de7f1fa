package bus

import (
	"context"

	"factbus/shared/core/audience"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Work makes a socket the one that its claw's tasks are assigned to, and sends it the reply. CatchUp then brings the first.
func (wk Worker) Work(ctx context.Context, s Session, token string, leaseSeconds *float64, reply []byte) (*audience.Subscriber, error) {
	if err := rules.CheckLease(leaseSeconds); err != nil {
		return nil, err
	}
	who := protocol.Credentials{ClawID: s.Claw, Token: token}
	claw, err := transact(ctx, wk.bus, func(t *tx) (*rules.Claw, error) { return t.authenticate(who) })
	if err != nil {
		return nil, err
	}
	if err := claw.CheckKey(s.Key); err != nil {
		return nil, err
	}
	if claw.Filter.IsObserver() {
		return nil, refusal.New(refusal.Invalid, "a worker needs a capability, a domain or a type pattern, or it would take everybody's tasks")
	}
	subscriber := wk.bus.subscriber(s, claw)
	subscriber.Worker = true
	wk.bus.lineup.Remove(s.Claw) // a lasting claw may have changed its filter
	err = wk.bus.run(ctx, func(t *tx) error {
		claw, err := t.authenticate(who)
		if err == nil {
			claw.WorkSocket, claw.WorkLease = s.Socket, t.policy.LeaseFor(leaseSeconds)
			claw.WorkKey, claw.WorkUntil = t.key.Named(), t.key.ExpiresAt
			t.SaveClaw(claw)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return subscriber, wk.bus.join(ctx, s, subscriber, reply)
}

// Ready looks for a worker's tasks when its rest is over. The sweeper would too, but later.
func (wk Worker) Ready(ctx context.Context, s Session, token string) error {
	err := wk.bus.run(ctx, func(t *tx) error {
		_, err := t.authenticate(protocol.Credentials{ClawID: s.Claw, Token: token})
		return err
	})
	if err != nil {
		return err
	}
	return wk.bus.fillWorker(ctx, s.Claw)
}

// StopWork ends new assignments. The socket stays open, so that the worker hears if a task that it is finishing is cancelled.
func (wk Worker) StopWork(ctx context.Context, s Session, token string) error {
	return wk.bus.run(ctx, func(t *tx) error {
		claw, err := t.authenticate(protocol.Credentials{ClawID: s.Claw, Token: token})
		if err == nil {
			t.unplug(claw, s.Socket)
		}
		return err
	})
}

// SocketClosed ends new assignments to a socket at once, and its claw stops counting as live. What it holds keeps its lease.
func (b *Bus) SocketClosed(ctx context.Context, s Session) error {
	if s.Onlooker {
		return nil
	}
	return b.in(s.Space).run(ctx, func(t *tx) error {
		t.unplug(t.Claw(s.Claw), s.Socket)
		return nil
	})
}

// unplug does nothing if the claw has gone, or has a newer socket.
func (t *tx) unplug(claw *rules.Claw, socket string) {
	if claw != nil && claw.WorkSocket == socket {
		claw.WorkSocket = ""
		t.SaveClaw(claw)
	}
}
