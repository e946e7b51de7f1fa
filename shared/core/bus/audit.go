package bus

import (
	"context"
	"errors"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/store"
	"factbus/shared/support/jsonio"
)

// audit records an admin's act in the commit that makes it. asked is its request, or nil.
func (t *tx) audit(action, target string, asked any) {
	act := &protocol.Act{ID: rules.NewID(), Timestamp: t.Now.Seconds(), Key: t.key.Named(), Action: action, Target: payload.Shorten(protocol.MaxNameBytes, target)}
	if asked != nil {
		act.Detail = jsonio.Encode(asked)
	}
	t.KnownAbsent(records.Acts.Key(act.ID))
	t.AddAct(act)
}

// Record records an act that takes no commit or several, before it begins.
// A full disk does not stop it, since such an act is how an admin saves the data or frees some room.
func (a Admin) Record(ctx context.Context, action, target string, asked any) error {
	err := a.bus.run(ctx, func(t *tx) error {
		t.audit(action, target, asked)
		return nil
	})
	if errors.Is(err, store.ErrFull) {
		a.bus.log.WarnContext(ctx, "an admin's act is only logged, as the disk is full", "action", action, "key_id", a.bus.key.ID)
		return nil
	}
	return err
}
