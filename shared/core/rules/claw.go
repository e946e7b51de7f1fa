package rules

import (
	"crypto/sha256"
	"crypto/subtle"
	"time"

	"factbus/shared/core/plugin"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

const offlineAfter = 120 * time.Second

// Claw is a registered agent. Its claims are in its Slots, so that they do not fight with its heartbeats.
type Claw struct {
	ID          string `cbor:"1,keyasint"           json:"claw_id"`
	Name        string `cbor:"2,keyasint"           json:"name"`
	Description string `cbor:"3,keyasint,omitempty" json:"description,omitzero"`
	Filter      Filter `cbor:"4,keyasint"           json:"filter"`
	MaxClaims   int    `cbor:"5,keyasint"           json:"max_concurrent_claims"`
	TokenHash   []byte `cbor:"6,keyasint"           json:"token_hash"`
	ConnectedAt Time   `cbor:"7,keyasint"           json:"connected_at_us"`

	// Seen is when a sign of life was last written down. Later ones, until Fresh, are not.
	Seen      Time `cbor:"8,keyasint"            json:"seen_us"`
	Fresh     Time `cbor:"9,keyasint"            json:"fresh_us"`
	HadSocket bool `cbor:"10,keyasint,omitempty" json:"had_socket,omitzero"`
	Silent    bool `cbor:"11,keyasint,omitempty" json:"silent,omitzero"`
	Retired   bool `cbor:"12,keyasint,omitempty" json:"retired,omitzero"`

	Errors     int  `cbor:"13,keyasint,omitempty" json:"errors,omitzero"` // as of ErrorsAt
	ErrorsAt   Time `cbor:"14,keyasint,omitempty" json:"errors_at_us,omitzero"`
	Overflowed bool `cbor:"15,keyasint,omitempty" json:"overflowed,omitzero"`
	Banned     bool `cbor:"16,keyasint,omitempty" json:"banned,omitzero"` // by an admin

	// State is StateAt as of the last write. A change in it is what claw_state_changed tells.
	State protocol.ClawState `cbor:"17,keyasint" json:"state"`

	Cursor *Cursor `cbor:"18,keyasint,omitempty" json:"cursor,omitzero"` // only a lasting claw has one

	// A worker is a claw that has asked to be assigned tasks, with this lease. They go to WorkSocket, which is "" once it takes no more.
	WorkLease  float64 `cbor:"19,keyasint,omitempty" json:"work_lease_seconds,omitzero"`
	WorkSocket string  `cbor:"20,keyasint,omitempty" json:"-"`

	// WorkKey opened that socket, and expires at WorkUntil unless that is zero.
	WorkKey   protocol.KeyName `cbor:"25,keyasint,omitzero" json:"-"`
	WorkUntil Time             `cbor:"26,keyasint,omitempty" json:"-"`
	// Listed is the capabilities under which the claw is listed as live. That has taken ListedPlaces records at most.
	Listed       []string `cbor:"21,keyasint,omitempty" json:"-"`
	ListedPlaces int      `cbor:"22,keyasint,omitempty" json:"-"`

	// KeyID is the key that registered it. It is "" on a bus without keys, and for a claw that format 1 stored.
	KeyID string `cbor:"24,keyasint,omitempty" json:"key_id,omitzero"`

	SelfPaced bool `cbor:"40,keyasint,omitempty" json:"self_paced,omitzero"` // so no rate limits its publishes

	Plugin *plugin.Claw `cbor:"23,keyasint,omitempty" json:"plugin,omitzero"` // only a claw of the OpenClaw plugin has one
}

// NewClaw validates a registration by a key.
func NewClaw(r protocol.ConnectRequest, key *Key, id, token string, now Time) (*Claw, error) {
	filter, filterErr := CheckNewFilter(r.Filter, key)
	return &Claw{
			ID:          id,
			Name:        r.Name,
			Description: r.Description,
			Filter:      filter,
			MaxClaims:   orDefault(r.MaxClaims, 1),
			TokenHash:   hashSecret(token),
			ConnectedAt: now,
			KeyID:       key.ID,
			SelfPaced:   r.SelfPaced,
		}, firstFault(
			CheckName("name", r.Name),
			checkLength("description", r.Description, protocol.MaxTextBytes),
			checkAtLeast("max_concurrent_claims", r.MaxClaims, 1),
			filterErr,
		)
}

// hashSecret needs no salt or stretching, since the bus makes every secret at random.
func hashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

func secretFits(secret string, hash []byte) bool {
	return subtle.ConstantTimeCompare(hashSecret(secret), hash) == 1
}

// CheckToken refuses a write that is not from this claw, which may be nil.
func (c *Claw) CheckToken(token string) error {
	if c == nil || c.Retired || !secretFits(token, c.TokenHash) {
		return refusal.New(refusal.BadToken, "the claw id or its token is missing, wrong or retired; send both as POST /claws/connect gave them, or connect again")
	}
	return nil
}

// CheckKey refuses another key's word that the claw is alive, on which its claims depend.
func (c *Claw) CheckKey(keyID string) error {
	if c.KeyID != "" && c.KeyID != keyID {
		return refusal.New(refusal.Forbidden, "claw %s was registered with another key; use that key, or connect a claw of your own", c.ID)
	}
	return nil
}

// TakesAssignments reports whether the claw has a socket that tasks may be sent to.
func (c *Claw) TakesAssignments(now Time) bool {
	return c.WorkSocket != "" && !HasExpired(c.WorkUntil, now)
}

// Touch notes a sign of life, and reports whether it is worth a write: one for each interval is.
func (c *Claw) Touch(interval time.Duration, now Time) bool {
	if now < c.Fresh {
		return false
	}
	c.Seen, c.Fresh, c.Silent = now, now.Add(interval), false
	return true
}

// silentFrom counts from Fresh, so that a claw is never taken for offline early.
func (c *Claw) silentFrom(clock Clock) Time { return clock.After(c.Fresh, offlineAfter) }

// IsSilent reports whether the claw has not been heard for too long.
func (c *Claw) IsSilent(clock Clock) bool { return c.Silent || clock.Now >= c.silentFrom(clock) }

// IsGone reports whether the claw's claims lapse before their leases end.
// One that never had a socket sends no heartbeats, so its silence says nothing.
func (c *Claw) IsGone(clock Clock) bool { return c == nil || c.HadSocket && c.IsSilent(clock) }

// Outlived reports whether the claw has been silent long enough to retire.
func (c *Claw) Outlived(keep time.Duration, clock Clock) bool {
	return c.IsSilent(clock) && clock.Passed(clock.After(c.Fresh, keep))
}

// Deadline is when the claw next changes by itself.
func (c *Claw) Deadline(keep time.Duration, clock Clock) Time {
	switch {
	case c.Retired:
		return clock.Now
	case c.Silent:
		return Earliest(clock.After(c.Fresh, keep), c.recovery(clock.Now))
	}
	return Earliest(c.silentFrom(clock), c.recovery(clock.Now))
}

// Show returns the claw as the protocol shows it.
func (c *Claw) Show(clock Clock) protocol.Claw {
	return protocol.Claw{
		ID:            c.ID,
		Name:          c.Name,
		Description:   c.Description,
		State:         c.StateAt(clock),
		Reliability:   c.Reliability(clock.Now),
		Capabilities:  c.Filter.CapabilityOffer,
		Filter:        protocol.Filter(c.Filter),
		MaxClaims:     c.MaxClaims,
		Errors:        c.ErrorCount(clock.Now),
		ConnectedAt:   c.ConnectedAt.Seconds(),
		LastHeartbeat: c.Seen.Seconds(),
		KeyID:         c.KeyID,
	}
}

// Status answers a request about the claw itself.
func (c *Claw) Status(clock Clock) protocol.ClawStatus {
	return protocol.ClawStatus{Success: true, ClawID: c.ID, State: c.StateAt(clock), Timestamp: clock.Now.Seconds()}
}
