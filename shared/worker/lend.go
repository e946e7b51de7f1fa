package worker

import (
	"context"
	"time"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

// Parents that wait for their children can fill every slot that the children need. So a worker whose tasks all
// wait takes one more, if it lies deeper in its tree than any of them. The deepest task on the bus can then always
// run, which rules out a deadlock, and the depth limit bounds how many are taken so.
//
// They are held by a spare claw, so that the bus goes on seeing the worker's true number of slots.

const (
	firstStallCheck   = 250 * time.Millisecond
	longestStallCheck = 20 * time.Second
)

// checkIn sets when a full worker next looks whether it has stalled.
func (w *worker) checkIn(pause time.Duration) {
	w.stallPause = min(pause, longestStallCheck)
	w.stallCheck = time.After(w.stallPause)
}

func (w *worker) lend(ctx context.Context) error {
	if !w.isFull() {
		return nil
	}
	w.checkIn(2 * w.stallPause)
	deepest := 0
	for j := range w.jobs {
		if waits, err := w.waitsForChild(ctx, j.claim.FactID); !waits {
			return err
		}
		deepest = max(deepest, j.depth)
	}
	for f, err := range w.bus.Query(ctx, protocol.Query{State: protocol.Published, OnlyTasks: true}) {
		if err != nil {
			return err
		}
		if f.CausationDepth > deepest && w.matches(f) {
			return w.takeSpare(ctx, f)
		}
	}
	return nil
}

func (w *worker) waitsForChild(ctx context.Context, id string) (bool, error) {
	for child, err := range w.bus.Query(ctx, protocol.Query{ParentID: id}) {
		if err != nil {
			return false, err
		}
		if !child.State.Ended() && child.IsTask() {
			return true, nil
		}
	}
	return false, nil
}

func (w *worker) takeSpare(ctx context.Context, f *protocol.Fact) (err error) {
	if w.spare == nil {
		w.spare, err = w.bus.Connect(ctx, protocol.ConnectRequest{
			Name: w.Name, Description: "takes subtasks while the worker's own tasks wait", MaxClaims: new(protocol.MaxDepth), Filter: client.OwnFactsOnly(),
		})
		if err != nil {
			return err
		}
	}
	return w.take(ctx, w.spare, f)
}
