package rules

import "factbus/shared/protocol"

// Move names a step in a fact's life, for metrics and logs.
type Move string

// The moves.
const (
	Accepted     Move = "published"
	Claimed      Move = "claimed"
	Resolved     Move = "resolved"
	Released     Move = "released"
	Failed       Move = "failed"
	Lapsed       Move = "lapsed"
	Redispatched Move = "redispatched"
)

// Moves lists every Move.
var Moves = []Move{Accepted, Claimed, Resolved, Released, Failed, Lapsed, Redispatched}

// MoveOf names the step from one head to the next, or returns "" if it was none of the moves.
// A death is not a move, since a failure or a lapse may bring it too: see Died.
func MoveOf(before, after *Head) Move {
	switch {
	case before.State == "":
		return Accepted
	case before.State == after.State:
		return ""
	case after.State == protocol.Claimed:
		return Claimed
	case after.State == protocol.Resolved:
		return Resolved
	case before.State == protocol.Dead:
		return Redispatched
	case before.State != protocol.Claimed || after.Reason == protocol.Cancelled:
		return ""
	case after.Ending == protocol.Lapsed:
		return Lapsed
	case after.Failures == before.Failures:
		return Released
	}
	return Failed
}

// Died reports whether the step made the fact a dead letter.
func Died(before, after *Head) bool { return before.State != protocol.Dead && after.IsDeadLetter() }
