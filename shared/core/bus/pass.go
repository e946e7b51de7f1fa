package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

// Pass is what a request shows to get in. It is checked with the operation's first
// read, so a revoked key is refused at once and yet costs no round trip.
// A context without a Pass belongs to the bus itself, and may do anything.
type Pass struct {
	Secret  string
	Needs   protocol.Role // "" if the route needs no key
	Foreign bool          // its Host or Origin is not this machine

	checked bool
	refused error
	key     *rules.Key // nil on a bus without keys
}

type passKey struct{}

// WithPass puts a request's pass in its context. Call Admit before sharing that context between goroutines.
func WithPass(ctx context.Context, pass Pass) context.Context {
	return context.WithValue(ctx, passKey{}, &pass)
}

func passOf(ctx context.Context) *Pass {
	pass, _ := ctx.Value(passKey{}).(*Pass)
	return pass
}

// unchecked returns the context's pass unless it has been let in.
func unchecked(ctx context.Context) *Pass {
	if pass := passOf(ctx); pass != nil && (!pass.checked || pass.refused != nil) {
		return pass
	}
	return nil
}

// Admit checks the context's pass, if no operation has. Its refusal comes before any other.
func (b *Bus) Admit(ctx context.Context) error {
	if unchecked(ctx) == nil {
		return nil
	}
	t := b.begin(ctx)
	t.fetch()
	return t.err
}

// Bearer returns the id and role of the key that was let in. Without keys the id is "", and everyone is an admin.
func Bearer(ctx context.Context) (keyID string, role protocol.Role) {
	if pass := passOf(ctx); pass != nil && pass.key != nil {
		return pass.key.ID, pass.key.Role
	}
	return "", protocol.Admin
}

func (t *tx) passKeys(pass *Pass) (needed []store.Key) {
	if pass == nil || pass.checked {
		return nil
	}
	if t.config.Keyless && (pass.Needs != "" || pass.Foreign) {
		needed = append(needed, keyringKey)
	}
	if pass.Secret != "" && pass.Needs != "" {
		needed = append(needed, keys.key(rules.KeyID(pass.Secret)))
	}
	return needed
}

func (t *tx) checkPass(pass *Pass) {
	if !pass.checked {
		pass.checked = true
		pass.refused = cmp.Or(t.judge(pass), t.err)
	}
	t.err = pass.refused
}

func (t *tx) judge(pass *Pass) error {
	if pass.Needs == "" && !pass.Foreign {
		return nil
	}
	keyless := t.config.Keyless && t.cells[keyringKey].Version == 0
	switch {
	case keyless && pass.Foreign:
		return refusal.New(refusal.Forbidden, "this bus has no keys, so it answers only requests whose Host and Origin are this machine; use localhost, or create a key")
	case keyless || pass.Needs == "":
		return nil
	case pass.Secret != "":
		pass.key = load[rules.Key](t, keys.key(rules.KeyID(pass.Secret)))
	}
	return pass.key.Check(pass.Secret, pass.Needs)
}
