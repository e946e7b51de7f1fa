package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Proof is what a request shows to get in.
type Proof struct {
	Secret  string
	Foreign bool   // its Host or Origin is not this machine
	Task    string // that it is made for, if any
}

// Authorize checks a request's key, and returns who is asking. Each interface calls it before it reads anything more.
// needs is "" for a route that anyone may call, and the Principal may then do nothing.
func (b *Bus) Authorize(ctx context.Context, proof Proof, needs protocol.Role) (Principal, error) {
	if needs == "" && !proof.Foreign {
		return Principal{}, nil
	}
	keyID := ""
	if proof.Secret != "" && needs != "" {
		keyID = rules.KeyID(proof.Secret)
	}
	key, keyless, err := b.readKey(ctx, keyID)
	switch {
	case err != nil:
		return Principal{}, err
	case keyless && proof.Foreign:
		return Principal{}, refusal.New(refusal.Forbidden, "this bus has no keys, so it answers only requests whose Host and Origin are this machine; use localhost, or create a key")
	case needs == "":
		return Principal{}, nil
	case keyless:
		return b.Operator().forTask(proof.Task), nil
	}
	if err := key.Check(proof.Secret); err != nil {
		return Principal{}, err
	}
	if err := cmp.Or(key.CheckExpiry(b.db.Clock().Now), key.CheckRole(needs)); err != nil {
		return Principal{}, err
	}
	return b.holderOf(key).forTask(proof.Task), nil
}

func (p Principal) forTask(id string) Principal {
	if id == "" {
		return p
	}
	return Principal{p.bus.forTasks(id)}
}

// Reauthorize returns who is behind a socket's frame. It catches a socket that was not in the audience when its key went.
func (b *Bus) Reauthorize(ctx context.Context, s Session) (Principal, error) {
	key, keyless, err := b.readKey(ctx, s.Key)
	switch {
	case err != nil:
		return Principal{}, err
	case key != nil && key.CheckExpiry(b.db.Clock().Now) == nil:
		return b.holderOf(key), nil
	case keyless:
		return b.Operator(), nil
	}
	return Principal{}, refusal.New(refusal.BadKey, "this socket's key was revoked or has expired, or the bus now needs one")
}

// readKey returns the key with an id, if there is one, and whether the bus lets requests in without any.
func (b *Bus) readKey(ctx context.Context, id string) (key *rules.Key, keyless bool, err error) {
	t := b.begin(ctx)
	if id != "" {
		key = t.Key(id)
	}
	keyless = key == nil && b.config.Keyless && records.Load[rules.Keyring](t.Tx, records.KeyringKey) == nil
	return key, keyless, t.Err
}
