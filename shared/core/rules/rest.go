package rules

import (
	"time"

	"factbus/shared/protocol"
)

const (
	firstRest       = time.Second
	longestRest     = 30 * time.Second
	longestAskedFor = 24 * time.Hour
	restErrorBytes  = 200
)

// Rest is the state of a claw whose back end is throttled or down.
type Rest struct {
	Outcome protocol.Outcome `cbor:"1,keyasint"`
	Error   string           `cbor:"2,keyasint"`
	Until   Time             `cbor:"3,keyasint"`
	Times   int              `cbor:"4,keyasint"` // in a row
}

// rest gives the claw nothing for as long as was asked, or else for longer each time. After that it holds fewer tasks
// at once: half as many if it was throttled, and otherwise one. Each task that it resolves then adds one.
func (s *Slots) rest(failed *Head, askedFor *float64, now Time) {
	rest := orDefault(s.Rest, Rest{})
	if rest.Until <= now { // tasks that were already under way fail together, and count as one
		rest.Times++
		s.Window = max(1, s.Busy()/2)
		rest.Until = now.Add(min(firstRest<<min(rest.Times-1, 8), longestRest))
		if askedFor != nil && *askedFor > 0 {
			rest.Until = now
		}
	}
	if askedFor != nil {
		rest.Until = max(rest.Until, now.Add(min(Duration(*askedFor), longestAskedFor)))
	}
	if failed.Ending != protocol.Throttled {
		s.Window = 1
	}
	rest.Outcome, rest.Error = failed.Ending, cut(failed.LastError, restErrorBytes)
	s.Rest = &rest
}

// NoteLapse rests a worker that let an assignment lapse while it was connected, so that it is not given every task in turn.
func (s *Slots) NoteLapse(lapsed *Head, now Time) {
	if lapsed.LastError == neverTakenUp {
		s.rest(lapsed, nil, now)
	}
}

// NoteSuccess follows a resolve. A wait that was asked for is kept, since the task may have begun before it.
func (s *Slots) NoteSuccess(claw *Claw, now Time) {
	s.SucceededAt = now
	if s.IsResting(now) {
		return
	}
	if s.Rest = nil; s.Window > 0 {
		s.Window++
	}
	if s.Window >= claw.MaxClaims {
		s.Window = 0
	}
}

// IsResting reports whether the claw is given nothing now.
func (s *Slots) IsResting(now Time) bool { return s.RestLeft(now) > 0 }

// RestLeft is how much longer that lasts.
func (s *Slots) RestLeft(now Time) time.Duration {
	if s.Rest == nil {
		return 0
	}
	return max(0, s.Rest.Until.Sub(now))
}

// Show returns nil for a claw that is in no trouble.
func (r *Rest) Show() *protocol.Rest {
	if r == nil {
		return nil
	}
	return &protocol.Rest{Outcome: r.Outcome, Error: r.Error, Until: r.Until.Seconds()}
}
