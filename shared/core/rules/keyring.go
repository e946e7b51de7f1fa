package rules

import (
	"slices"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Keyring exists once a bus has keys, and from then on every request needs one.
// It lists the bus's own admin keys that never expire, so that the bus is never left without.
type Keyring struct {
	Admins []string `cbor:"1,keyasint"`
}

// Add admits a new key.
func (r *Keyring) Add(k *Key) {
	if k.Role == protocol.Admin && k.SpaceID == "" && k.ExpiresAt == 0 {
		r.Admins = append(without(r.Admins, k.ID), k.ID)
	}
}

// Check refuses a keyring that would lock every admin out, given the key that was just added.
func (r *Keyring) Check(added *Key) error {
	switch {
	case len(r.Admins) > 0:
		return nil
	case added.SpaceID != "":
		return refusal.New(refusal.Conflict, "the first key must have the role admin and no space: once a bus has a key, every request needs one")
	case added.Role == protocol.Admin:
		return refusal.New(refusal.Conflict, "the first key must not expire: once a bus has a key, every request needs one")
	}
	return refusal.New(refusal.Conflict, "the first key must have the role admin: once a bus has a key, every request needs one")
}

// Remove lets a key go.
func (r *Keyring) Remove(k *Key) error {
	if slices.Equal(r.Admins, []string{k.ID}) {
		return refusal.New(refusal.Conflict, "key %s is the last admin key that never expires; create another before you revoke it", k.ID)
	}
	r.Admins = without(r.Admins, k.ID)
	return nil
}
