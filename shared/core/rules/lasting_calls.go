package rules

import (
	"slices"
	"time"
)

// A host may cancel a call at any moment until it has the answer, and then ignores that answer.
// The cancel may reach another process than the call did, so the two meet on the claw's cursor:
// a cancel that comes first stops the call from moving the cursor, and one that comes second moves it back.
//
// Two sessions of one claw may give their calls the same id. A cancel that meets the wrong call
// makes the bus tell something twice, and never loses it.

const (
	// CancelWindow is how far apart a call and its cancel may arrive.
	CancelWindow = time.Minute

	keptTellings      = 16 // each holds up to 100 ids
	keptCancellations = 100
)

// Call is one request that may move a cursor. Cancels of its ID count from Since on.
type Call struct {
	ID    string
	Since Time
}

// Telling is what a recent call took off the cursor.
type Telling struct {
	Call     string   `cbor:"1,keyasint" json:"call"`
	At       Time     `cbor:"2,keyasint" json:"at"`
	Outcomes []string `cbor:"3,keyasint,omitempty" json:"outcomes,omitempty"` // they left Awaited
	Marks    []string `cbor:"4,keyasint,omitempty" json:"marks,omitempty"`    // they joined Shown
}

// Cancellation is a recent cancel, whose call may still be running.
type Cancellation struct {
	Call string `cbor:"1,keyasint" json:"call"`
	At   Time   `cbor:"2,keyasint" json:"at"`
}

// IsCancelled reports whether the call must leave the cursor alone.
func (c *Cursor) IsCancelled(call Call) bool {
	return slices.ContainsFunc(c.Cancelled, func(x Cancellation) bool { return x.Call == call.ID && x.At >= call.Since })
}

// NoteTold keeps what a call took, for as long as a cancel may come.
func (c *Cursor) NoteTold(call Call, told Telling, now Time) {
	c.dropOld(now)
	if len(told.Outcomes)+len(told.Marks) > 0 {
		told.Call, told.At = call.ID, now
		c.Told = appendKeeping(keptTellings, c.Told, told)
	}
}

// ForgetTold makes final what calls with an id took, and reports whether they took anything.
func (c *Cursor) ForgetTold(id string) bool {
	before := len(c.Told)
	c.Told = slices.DeleteFunc(c.Told, func(told Telling) bool { return told.Call == id })
	return len(c.Told) < before
}

// Cancel puts back what a call took, and stops it from taking anything if it still runs.
func (c *Cursor) Cancel(id string, now Time) {
	c.dropOld(now)
	for _, told := range c.Told {
		if told.Call == id {
			c.Awaited = slices.Concat(told.Outcomes, withoutAny(c.Awaited, told.Outcomes))
			c.Shown = withoutAny(c.Shown, told.Marks)
		}
	}
	c.ForgetTold(id)
	c.Cancelled = appendKeeping(keptCancellations, c.Cancelled, Cancellation{id, now})
}

func (c *Cursor) dropOld(now Time) {
	c.Told = slices.DeleteFunc(c.Told, func(told Telling) bool { return now.Sub(told.At) > CancelWindow })
	c.Cancelled = slices.DeleteFunc(c.Cancelled, func(x Cancellation) bool { return now.Sub(x.At) > CancelWindow })
}

// appendKeeping appends, and keeps only so many of the newest.
func appendKeeping[T any](most int, list []T, item T) []T {
	return append(list[max(0, len(list)+1-most):], item)
}
