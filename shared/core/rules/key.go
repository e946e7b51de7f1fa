package rules

import (
	"cmp"
	"slices"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

const keyPrefix = "fbk_"

// Key is a stored key. Its secret is not.
type Key struct {
	ID        string        `cbor:"1,keyasint" json:"key_id"`
	Name      string        `cbor:"2,keyasint" json:"name"`
	Role      protocol.Role `cbor:"3,keyasint" json:"role"`
	Hash      []byte        `cbor:"4,keyasint" json:"hash"`
	CreatedAt Time          `cbor:"5,keyasint" json:"created_at_us"`
	ExpiresAt Time          `cbor:"6,keyasint,omitempty" json:"expires_at_us,omitzero"`

	// Both are "" in the default space. An export lists a key under its space.
	SpaceID   string `cbor:"7,keyasint,omitempty" json:"-"`
	SpaceName string `cbor:"8,keyasint,omitempty" json:"-"`

	// Only a narrow key has these.
	Capabilities []string `cbor:"9,keyasint,omitempty"  json:"capabilities,omitempty"`
	MayAsk       []string `cbor:"10,keyasint,omitempty" json:"may_ask,omitempty"`
}

// NewKeySecret returns the text of a new key.
func NewKeySecret() string { return keyPrefix + RandomText(protocol.KeyLength-len(keyPrefix)) }

// KeyID is the id under which a secret's key is stored. It does not give the secret away.
func KeyID(secret string) string { return protocol.DeriveID("key", secret) }

// NewKey validates a request for a key. The caller puts it in its space.
func NewKey(r protocol.KeyRequest, secret string, now Time) (*Key, error) {
	key := &Key{
		ID: KeyID(secret), Name: r.Name, Role: cmp.Or(r.Role, protocol.Agent), Hash: hashSecret(secret), CreatedAt: now,
		Capabilities: r.Capabilities, MayAsk: r.MayAsk,
	}
	if r.ExpiresInSeconds != nil {
		key.ExpiresAt = now.Add(Duration(*r.ExpiresInSeconds))
	}
	return key, firstFault(checkWord("name", key.Name), checkAtLeast("expires_in_seconds", r.ExpiresInSeconds, 1), key.checkGrant())
}

func (k *Key) checkGrant() error {
	switch err := checkChoice("role", protocol.Roles, k.Role); {
	case err != nil:
		return err
	case k.IsNarrow() && len(k.Capabilities) == 0:
		return invalid("a key with the role %s needs at least one capability", k.Role)
	case !k.IsNarrow() && len(k.Capabilities) > 0:
		return invalid("capabilities narrow only the roles worker and caller; a key with the role %s would reach all work", k.Role)
	case k.Role != protocol.Worker && len(k.MayAsk) > 0:
		return invalid("may_ask is only for the role worker")
	case slices.Contains(k.Capabilities, ""), slices.Contains(k.MayAsk, ""):
		return invalid("a capability must not be empty")
	}
	return firstFault(checkWords("capabilities", k.Capabilities), checkWords("may_ask", k.MayAsk))
}

// AnyRole is what an operation needs that every key may call.
const AnyRole protocol.Role = "any"

// rolesThatMay lists, for what an operation needs, the roles that have it.
var rolesThatMay = map[protocol.Role][]protocol.Role{
	AnyRole:         protocol.Roles,
	protocol.Caller: {protocol.Caller, protocol.Worker, protocol.Agent, protocol.Admin},
	protocol.Worker: {protocol.Worker, protocol.Agent, protocol.Admin},
	protocol.Reader: {protocol.Reader, protocol.Agent, protocol.Admin},
	protocol.Agent:  {protocol.Agent, protocol.Admin},
	protocol.Admin:  {protocol.Admin},
}

// RolesThatMay returns the roles that include the one needed.
func RolesThatMay(needs protocol.Role) []protocol.Role { return rolesThatMay[needs] }

// CheckRole refuses a key whose role does not include the one needed. A nil key includes none.
func (k *Key) CheckRole(needs protocol.Role) error {
	switch {
	case k == nil:
		return needsKey()
	case slices.Contains(rolesThatMay[needs], k.Role):
		return nil
	case needs == protocol.Caller, needs == protocol.Worker:
		needs += " or " + protocol.Agent
	}
	return refusal.New(refusal.Forbidden, "this needs a key with the role %s, and yours has the role %s", needs, k.Role)
}

// CheckBusAdmin refuses the admin of a space.
func (k *Key) CheckBusAdmin() error {
	if k.SpaceID != "" {
		return refusal.New(refusal.Forbidden, "this needs a key with the role admin of the bus itself, and yours manages only the space %s", k.SpaceName)
	}
	return nil
}

func needsKey() error {
	return refusal.New(refusal.BadKey, "this bus needs a key; put it in the URL as /k/<key>/, or send Authorization: Bearer <key>")
}

// Check refuses a secret that is not this key's, which may be nil.
func (k *Key) Check(secret string) error {
	switch {
	case secret == "":
		return needsKey()
	case k == nil || !secretFits(secret, k.Hash):
		return refusal.New(refusal.BadKey, "the key is wrong or was revoked; ask the bus's admin for a new one")
	}
	return nil
}

// CheckExpiry refuses a key whose time is over.
func (k *Key) CheckExpiry(now Time) error {
	if HasExpired(k.ExpiresAt, now) {
		return refusal.New(refusal.BadKey, "the key expired at %s; ask the bus's admin for a new one", time.UnixMicro(int64(k.ExpiresAt)).UTC().Format(time.RFC3339))
	}
	return nil
}

// HasExpired reports whether a key's end has come. That is zero for a key that lasts. Time in which the bus was down counts too.
func HasExpired(end, now Time) bool { return end != 0 && now >= end }

// Named is how facts, claims and votes name the key.
func (k *Key) Named() protocol.KeyName { return protocol.KeyName{ID: k.ID, Name: k.Name} }

// Show returns the key as the protocol shows it.
func (k *Key) Show() protocol.Key {
	return protocol.Key{
		ID: k.ID, Name: k.Name, Role: k.Role, Space: k.SpaceName, Capabilities: k.Capabilities, MayAsk: k.MayAsk,
		CreatedAt: k.CreatedAt.Seconds(), ExpiresAt: k.ExpiresAt.Seconds(),
	}
}

// Identity returns the key as its bearer is shown it.
func (k *Key) Identity() protocol.Identity {
	return protocol.Identity{KeyID: k.ID, Name: k.Name, Role: k.Role, Space: k.SpaceName, Capabilities: k.Capabilities, MayAsk: k.MayAsk, ExpiresAt: k.ExpiresAt.Seconds()}
}
