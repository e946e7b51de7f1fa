package rules

import "factbus/shared/protocol"

// Isolation outlives the claw that was isolated, so that its program does not escape by starting again.
// It passes to each new claw with the same key and name. A narrow key may be a stranger's, so there the name does not matter.
type Isolation struct {
	ID       string `cbor:"1,keyasint"           json:"id"`
	Banned   bool   `cbor:"2,keyasint,omitempty" json:"banned,omitzero"`
	Errors   int    `cbor:"3,keyasint,omitempty" json:"errors,omitzero"`
	ErrorsAt Time   `cbor:"4,keyasint,omitempty" json:"errors_at_us,omitzero"`
	// Until is when one for errors ends. It is zero for an admin's.
	Until Time `cbor:"5,keyasint,omitempty" json:"until_us,omitzero"`
}

// IsolationID is the same for claws that share an isolation.
func (c *Claw) IsolationID() string {
	if c.Filter.Narrow {
		return protocol.DeriveID("isolation", c.KeyID)
	}
	return protocol.DeriveID("isolation", c.KeyID, c.Name)
}

// Isolation returns what an isolated claw leaves behind. An admin's earlier order, if any, stands.
func (c *Claw) Isolation(earlier *Isolation, now Time) *Isolation {
	if c.Banned || earlier != nil && earlier.Banned {
		return &Isolation{ID: c.IsolationID(), Banned: true}
	}
	return &Isolation{ID: c.IsolationID(), Errors: c.Errors, ErrorsAt: c.ErrorsAt, Until: c.recovery(now)}
}

// Inherit isolates a new claw. The isolation may be nil.
func (c *Claw) Inherit(i *Isolation) {
	if i != nil {
		c.Banned, c.Errors, c.ErrorsAt, c.Overflowed = i.Banned, i.Errors, i.ErrorsAt, !i.Banned
	}
}
