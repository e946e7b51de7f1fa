package bus

import (
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

// As the disk fills up, the bus first takes no new work and then starts none.
// What is left is for the work that runs: its renewals, its subtasks and its results.

func (t *tx) checkRoomToPublish(d rules.Draft) error {
	if t.Store.Room() >= store.Low && !t.isRunning(d.ParentID) {
		return diskFull("it takes no new work")
	}
	return nil
}

var errNoRoomToStart = diskFull("it starts no more work")

func (t *tx) checkRoomToClaim(h *rules.Head) error {
	if h.State == protocol.Published && t.Store.Room() >= store.Scarce && !t.isRunning(h.Parent) {
		return errNoRoomToStart
	}
	return nil
}

func (t *tx) isRunning(id string) bool {
	h := t.Head(id)
	return h != nil && h.State == protocol.Claimed
}

func diskFull(effect string) *refusal.Error {
	return refusal.New(refusal.Unavailable, "the disk of the bus's data folder is full or nearly so, and %s; its operator must free some space", effect).After(10 * time.Second)
}
