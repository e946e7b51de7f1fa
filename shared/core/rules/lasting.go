package rules

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// The bounds of a Cursor, which keep its claw's record far below DynamoDB's limit.
const (
	maxAwaited = 2000
	// MaxSensed is how far down the waiting tasks, and the other waiting facts, one look goes. The rest move up as those end.
	MaxSensed = 1000
)

// Cursor is how far a claw without a socket has read. It holds no events, so it has none to drop.
type Cursor struct {
	Awaited []string `cbor:"1,keyasint,omitempty" json:"awaited,omitempty"` // its own facts whose outcome it has not been told
	Shown   []string `cbor:"2,keyasint,omitempty" json:"shown,omitempty"`   // marks of the waiting facts that it has been told of

	Told      []Telling      `cbor:"3,keyasint,omitempty" json:"told,omitempty"`
	Cancelled []Cancellation `cbor:"4,keyasint,omitempty" json:"cancelled,omitempty"`
}

// LastingCredentials are the same for every request that brings a key and a name, so the caller need keep nothing.
func LastingCredentials(secret []byte, keyID, name string) protocol.Credentials {
	id := protocol.DeriveID("lasting", keyID, name)
	token := hmac.New(sha256.New, secret)
	token.Write([]byte("token of " + id))
	return protocol.Credentials{ClawID: id, Token: hex.EncodeToString(token.Sum(nil))}
}

// Redeclare takes on what a later registration declares, and reports whether anything changed.
func (c *Claw) Redeclare(latest *Claw) bool {
	declared := func(c *Claw) []byte {
		return jsonio.Encode([]any{c.Description, c.Filter, c.MaxClaims, c.TokenHash, c.SelfPaced})
	}
	changed := !bytes.Equal(declared(c), declared(latest))
	c.Description, c.Filter, c.MaxClaims, c.TokenHash = latest.Description, latest.Filter, latest.MaxClaims, latest.TokenHash
	c.SelfPaced = latest.SelfPaced
	return changed
}

// Await notes a new fact of the claw's if it will want to hear of the outcome, and reports whether it did.
func (c *Claw) Await(h *Head) (bool, error) {
	switch {
	case c.Cursor == nil || !h.IsTask() && h.Kind != protocol.Request:
		return false, nil
	case len(c.Cursor.Awaited) >= maxAwaited:
		return false, refusal.New(refusal.NoSlot, "%d of your tasks are unfinished or have outcomes that you have not read; call fact_bus_sense first", maxAwaited)
	}
	c.Cursor.Awaited = append(c.Cursor.Awaited, h.ID)
	return true, nil
}

// Settle stops awaiting facts, and reports whether any was awaited.
func (c *Cursor) Settle(ids ...string) bool {
	before := len(c.Awaited)
	c.Awaited = withoutAny(c.Awaited, ids)
	return len(c.Awaited) < before
}

func withoutAny(list, unwanted []string) []string {
	return slices.DeleteFunc(list, func(item string) bool { return slices.Contains(unwanted, item) })
}
