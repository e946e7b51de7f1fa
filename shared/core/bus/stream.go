package bus

import (
	"context"

	"factbus/shared/core/records"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Stream returns a task's chunks from a place on. It waits only while there are none, and the task has not ended.
func (g Guest) Stream(ctx context.Context, id string, from int, waitSeconds float64) (page protocol.StreamPage, _ error) {
	if from < 0 {
		return page, refusal.New(refusal.Invalid, "from must be 0, or the next of the page before")
	}
	if _, err := g.Settled(ctx, id); err != nil {
		return page, err
	}
	w := &waiter{fact: id, lookAgainIn: g.bus.config.PollEvery / 5} // where no feed wakes it, since somebody is watching
	err := g.bus.wait(ctx, waitSeconds, w, func() (done bool, err error) {
		page, err = transact(ctx, g.bus, func(t *tx) (protocol.StreamPage, error) { return t.streamPage(id, from) })
		return page.Next > from || page.Ended, err
	})
	return page, err
}

func (t *tx) streamPage(id string, from int) (page protocol.StreamPage, _ error) {
	const worstEscape = 6
	h := t.Head(id)
	if h == nil {
		return page, records.NoSuchFact(id)
	}
	page.Next = from
	room := protocol.MaxPageBytes/worstEscape - protocol.MaxAppendBytes
	for _, piece := range t.Pieces(h, from) {
		for _, chunk := range piece {
			room -= chunk.Size()
		}
		if page.Chunks, page.Next = append(page.Chunks, piece...), page.Next+1; room < 0 {
			break
		}
	}
	page.Ended = h.State.Ended() && page.Next >= h.Stream.Pieces
	return page, nil
}
