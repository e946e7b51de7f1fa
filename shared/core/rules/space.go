package rules

import (
	"crypto/hmac"
	"crypto/sha256"
	"regexp"
	"strings"

	"factbus/shared/protocol"
)

const spaceIDLength = 8

var spaceName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)

// Space is a part of the bus that shares nothing with the rest. Its records are stored under its ID,
// which is random, so a new space never meets what is left of an old one with its name.
type Space struct {
	Name      string `cbor:"1,keyasint" json:"name"`
	ID        string `cbor:"2,keyasint" json:"space_id"`
	CreatedAt Time   `cbor:"3,keyasint" json:"created_at_us"`
	// Closed is set while its keys are being revoked, so that it gets no new one.
	Closed bool `cbor:"4,keyasint,omitempty" json:"closed,omitzero"`
}

// NewSpace validates the name of a new space.
func NewSpace(name string, now Time) (*Space, error) {
	s := &Space{Name: name, ID: RandomText(spaceIDLength), CreatedAt: now}
	return s, s.Check()
}

// Check validates a space. "default" would be taken for the space that has no name.
func (s *Space) Check() error {
	switch {
	case s.Name == "default":
		return invalid("the default space has no name; leave space out for a key of it")
	case !spaceName.MatchString(s.Name):
		return invalid("space must be up to 63 lower-case letters, digits, - and _, not %.70q", s.Name)
	case len(s.ID) != spaceIDLength || strings.Trim(s.ID, protocol.IDAlphabet) != "":
		return invalid("space_id is missing, or is not an id that factbus made")
	}
	return nil
}

// Admit puts a key into the space.
func (s *Space) Admit(k *Key) { k.SpaceID, k.SpaceName = s.ID, s.Name }

// Show returns the space as the protocol shows it.
func (s *Space) Show() protocol.Space {
	return protocol.Space{Name: s.Name, ID: s.ID, CreatedAt: s.CreatedAt.Seconds(), Deleting: s.Closed}
}

// SecretOfSpace is the secret that signs a space's facts. It does not give the bus's away, so a space's export may hold it.
func SecretOfSpace(busSecret []byte, id string) []byte {
	if id == "" {
		return busSecret
	}
	derived := hmac.New(sha256.New, busSecret)
	derived.Write([]byte("secret of space " + id))
	return derived.Sum(nil)
}
