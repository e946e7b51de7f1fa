package bus

import (
	"slices"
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

// checkRoomToUpload lets no file take the room that is kept for running work, and none at all the last of it.
func (t *tx) checkRoomToUpload(blobs store.Blobs, r protocol.UploadRequest) error {
	switch after := blobs.RoomAfter(r.Size); {
	case after == store.Ample, after == store.Low && slices.ContainsFunc(t.tasks, t.isRunning):
		return nil
	case t.Store.Room() >= store.Low && !slices.ContainsFunc(t.tasks, t.isRunning):
		return diskFull("it takes no new work")
	}
	return noRoomFor(r.Size)
}

func noRoomFor(size int64) error {
	return refusal.New(refusal.TooLarge, "the disk of the bus's data folder is too full for a file of %d bytes; its operator must free some space", size)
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
