package rules

import (
	"cmp"
	"slices"

	"factbus/shared/core/glob"
	"factbus/shared/protocol"
)

const defaultQueryLimit = 100

// Query is a valid protocol.Query with its Limit set.
type Query protocol.Query

// CheckQuery validates a query.
func CheckQuery(q protocol.Query) (Query, error) {
	// Claw Fact Bus names two more states, which this bus never enters.
	aliases := map[protocol.State]protocol.State{"matched": protocol.Published, "processing": protocol.Claimed}
	q.State = cmp.Or(aliases[q.State], q.State)
	limit, err := CheckLimit(q.Limit, defaultQueryLimit)
	q.Limit = &limit
	return Query(q), firstFault(
		err,
		checkWord("fact_type", q.Type),
		checkChoice("state", protocol.ListedStates, cmp.Or(q.State, protocol.Published)),
		checkWord("source_claw_id", q.SourceClawID),
		checkWord("claimed_by", q.ClaimedBy),
		checkWord("parent_fact_id", q.ParentID),
		checkRange("min_confidence", &q.MinConfidence, 0, 1),
		CheckCursor(q.Cursor),
	)
}

// CheckCursor validates where a page starts.
func CheckCursor(cursor string) error { return checkWord("cursor", cursor) }

// CheckLimit validates the length of a list.
func CheckLimit(limit *int, fallback int) (int, error) {
	return orDefault(limit, fallback), checkRange("limit", limit, 1, protocol.MaxQueryLimit)
}

// AdmitsHead applies the parameters that need no body.
func (q Query) AdmitsHead(h *Head) bool {
	fits := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	return fits(string(q.State), string(h.ListedState())) &&
		fits(q.SourceClawID, h.Source) &&
		fits(q.ClaimedBy, h.ClaimedBy()) &&
		fits(q.ParentID, h.Parent) &&
		fits(q.Group, h.Group) &&
		(q.Capability == "" || h.Mode != protocol.Exclusive || slices.Contains(h.Needs, q.Capability)) &&
		(!q.OnlyTasks || h.IsTask()) &&
		(!q.ExcludeSuperseded || h.SupersededBy == "") &&
		(q.Type == "" || q.Type == h.Type || glob.Match(q.Type, h.Type))
}

// AdmitsBody applies the rest.
func (q Query) AdmitsBody(b *Body) bool {
	return b.confident(q.MinConfidence) && (q.Capability == "" || slices.Contains(b.Capabilities, q.Capability))
}

// CheckCleanup validates a cleanup, and fills in the states that it removes by default.
func CheckCleanup(r protocol.CleanupRequest) (protocol.CleanupRequest, error) {
	ended := []protocol.State{protocol.Resolved, protocol.Dead, protocol.Expired}
	if len(r.States) == 0 {
		r.States = ended
	}
	return r, firstFault(
		checkChoice("fact_states", ended, r.States...),
		checkAtLeast("older_than_seconds", &r.OlderThanSeconds, 0),
		checkAtLeast("keep_most_recent", &r.KeepMostRecent, 0),
	)
}
