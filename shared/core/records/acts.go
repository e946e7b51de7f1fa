package records

import (
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

const keepActs = 365 * 24 * time.Hour

// AddAct stages a record of what an admin did, for a year.
func (t *Tx) AddAct(act *protocol.Act) {
	at := rules.Time(act.Timestamp * 1e6)
	t.Fetch(Acts.Key(act.ID))
	t.Put(Acts.Key(act.ID), act, listed(Acts, SortKey(at, act.ID)), due(at.Add(keepActs), act.ID))
}

// ActCursor is where a list of acts, newest first, goes on after this one.
func ActCursor(act *protocol.Act) string { return SortKey(rules.Time(act.Timestamp*1e6), act.ID) }
