package rules

import (
	"cmp"
	"slices"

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
}

// NewKeySecret returns the text of a new key.
func NewKeySecret() string { return keyPrefix + RandomText(protocol.KeyLength-len(keyPrefix)) }

// KeyID is the id under which a secret's key is stored. It does not give the secret away.
func KeyID(secret string) string { return protocol.DeriveID("key", secret) }

// NewKey validates a request for a key.
func NewKey(r protocol.KeyRequest, secret string, now Time) (*Key, error) {
	key := &Key{ID: KeyID(secret), Name: r.Name, Role: cmp.Or(r.Role, protocol.Agent), Hash: hashSecret(secret), CreatedAt: now}
	return key, firstFault(checkWord("name", key.Name), checkChoice("role", protocol.Roles, key.Role))
}

// CheckRole refuses a role that does not include the one needed. The empty role includes none.
func CheckRole(has, needs protocol.Role) error {
	switch {
	case has == "":
		return needsKey()
	case slices.Index(protocol.Roles, has) < slices.Index(protocol.Roles, needs):
		return refusal.New(refusal.Forbidden, "this needs a key with the role %s, and yours has the role %s", needs, has)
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

// Show returns the key as the protocol shows it.
func (k *Key) Show() protocol.Key {
	return protocol.Key{ID: k.ID, Name: k.Name, Role: k.Role, CreatedAt: k.CreatedAt.Seconds()}
}

// Keyring exists once a bus has keys, and from then on every request needs one.
// It lists the admin keys, so that the bus is never left without.
type Keyring struct {
	Admins []string `cbor:"1,keyasint"`
}

// Add admits a new key.
func (r *Keyring) Add(k *Key) {
	if k.Role == protocol.Admin {
		r.Admins = append(without(r.Admins, k.ID), k.ID)
	}
}

// Check refuses a keyring that would lock every admin out.
func (r *Keyring) Check() error {
	if len(r.Admins) == 0 {
		return refusal.New(refusal.Conflict, "the first key must have the role admin: once a bus has a key, every request needs one")
	}
	return nil
}

// Remove lets a key go.
func (r *Keyring) Remove(k *Key) error {
	if r.Admins = without(r.Admins, k.ID); len(r.Admins) == 0 {
		return refusal.New(refusal.Conflict, "key %s is the last admin key; create another before you revoke it", k.ID)
	}
	return nil
}
