package bus

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Announce turns changes into events, and returns the work that follows from them. It writes nothing.
// Changes may come twice, and in any order across keys.
func (b *Bus) Announce(ctx context.Context, changes []store.Change) (FollowUps, error) {
	bySpace := records.BySpace(changes)
	if len(bySpace) == 1 {
		for space, changes := range bySpace {
			return b.in(space).announce(ctx, changes)
		}
	}
	var mu sync.Mutex
	all := FollowUps{}
	return all, records.Each(slices.Collect(maps.Keys(bySpace)), func(space string) error {
		followUps, err := b.in(space).announce(ctx, bySpace[space])
		mu.Lock()
		defer mu.Unlock()
		maps.Copy(all, followUps)
		return err
	})
}

func (b *Bus) announce(ctx context.Context, changes []store.Change) (FollowUps, error) {
	listeners, err := b.audience(ctx)
	if err != nil {
		return nil, err
	}
	a := announcement{tx: b.beginList(ctx), listeners: listeners, watchers: listeners.Of(protocol.Watcher), followUps: FollowUps{}}
	a.hearsAll = len(a.watchers) > 0 || b.waiters.wantWork()
	a.hasWorkers = listeners.HasWorkers()
	for _, change := range changes {
		if err := a.read(change); err != nil {
			// It would fail again, and the sweeper finds any follow-up that it held.
			b.log.Error("skipped a change", "error", err)
		}
	}
	a.tellFacts()
	if a.Err != nil {
		return nil, a.Err
	}
	err = b.sockets.Post(ctx, a.deliveries)
	a.meterFanOut()
	return a.followUps, errors.Join(err, records.Each(a.hangUps, func(s *audience.Subscriber) error { return b.sockets.Close(ctx, s.Socket) }))
}

// An announcement gathers what follows from one batch of changes.
type announcement struct {
	*tx
	listeners  *audience.Audience
	watchers   []*audience.Subscriber
	hearsAll   bool // somebody may want any fact, whatever its queue
	hasWorkers bool

	moved      []rules.Change // of facts whose bodies have yet to be read
	deliveries []Delivery
	hangUps    []*audience.Subscriber
	followUps  FollowUps
}

func (a *announcement) follow(kind followUpKind, id string) {
	a.followUps[followUp{a.Space(), kind, id}] = struct{}{}
}

func (a *announcement) read(change store.Change) error {
	if _, ok := records.Heads.ID(change.Key); ok && change.New != nil {
		return a.readHead(change)
	}
	if id, ok := records.Claws.ID(change.Key); ok {
		return a.readClaw(id, change)
	}
	if capability, ok := records.Limits.ID(change.Key); ok {
		return a.readLimit(capability, change)
	}
	if id, ok := records.Keys.ID(change.Key); ok && change.New == nil {
		a.hangUpKey(id)
	}
	if change.Key == records.KeyringKey {
		a.hangUpKey("")
	}
	return nil
}

func (a *announcement) readLimit(capability string, change store.Change) error {
	before, oldErr := records.Decode[rules.Limit](change.Key, change.Old)
	after, newErr := records.Decode[rules.Limit](change.Key, change.New)
	if err := errors.Join(oldErr, newErr); err != nil || !after.Eases(before) {
		return err
	}
	a.follow(placeInTurn, capability)
	a.waiters.wakeClaimers()
	return nil
}

func (a *announcement) hangUpKey(id string) {
	for _, s := range a.listeners.All() {
		if s.Key == id {
			a.hangUps = append(a.hangUps, s)
		}
	}
}

func (a *announcement) readClaw(id string, change store.Change) error {
	subscribers := a.listeners.Of(id)
	if change.New == nil {
		a.hangUps = append(a.hangUps, subscribers...)
	}
	if len(subscribers)+len(a.watchers) == 0 {
		return nil
	}
	before, oldErr := records.Decode[rules.Claw](change.Key, change.Old)
	after, newErr := records.Decode[rules.Claw](change.Key, change.New)
	if err := errors.Join(oldErr, newErr); err != nil || before.State == after.State {
		return err
	}
	if before.State == protocol.Isolated {
		a.follow(fillSlots, id)
	}
	if before.State == "" || after.State == "" { // that a claw came or went is news only to watchers
		subscribers = nil
	}
	detail := protocol.Transition{Old: string(before.State), New: string(after.State)}
	a.deliver(protocol.Event{Type: protocol.ClawStateChanged, ClawID: id, Detail: detail}, append(subscribers, a.watchers...))
	return nil
}

func (a *announcement) readHead(change store.Change) error {
	before, after, err := records.HeadsOf(change)
	if err != nil {
		return err
	}
	if after.State.Ended() || after.Stream.Pieces != before.Stream.Pieces {
		a.waiters.wakeReaders(after.ID)
	}
	heard := a.mayBeHeard(after)
	a.noteFollowUps(before, after)
	if moved := (rules.Change{Before: rules.Fact{Head: before}, After: rules.Fact{Head: after}}); len(a.watchers) > 0 || heard && len(moved.Notices()) > 0 {
		a.moved = append(a.moved, moved)
	}
	return nil
}

// mayBeHeard spares reading the rest of a fact that no socket is near. After a second claim the head no longer names every holder.
func (a *announcement) mayBeHeard(h *rules.Head) bool {
	if a.hearsAll || a.listeners.Len() == 0 {
		return a.hearsAll
	}
	queue, known := a.KnownQueue(h.QueueID)
	return !known || !queue.IsExact() || h.Attempt > 1 || len(a.listeners.Near(queue, h.Source, h.Listener(), h.Holder, h.Asker)) > 0
}

func (a *announcement) noteFollowUps(before, after *rules.Head) {
	if after.NeedsPropagation() && !before.NeedsPropagation() || after.StoppingSince > before.StoppingSince {
		a.follow(propagate, after.ID)
	}
	switch waits := after.State == protocol.Published && after.Mode == protocol.Exclusive && after.OfferedTo == ""; {
	case waits && (a.hasWorkers || before.OfferedTo != ""):
		a.follow(placeTask, after.ID)
	case !waits && a.Store.Traits().IndexLag == 0: // this feed is in order, so the task has found its worker already
		delete(a.followUps, followUp{a.Space(), placeTask, after.ID})
	}
	for _, claw := range rules.SlotsTouched(before, after) {
		hasLooked := after.State == protocol.Resolved && after.AskedForNext
		freed := claw != after.HeldBy() && claw != after.OfferedTo && !hasLooked
		if (freed || after.Mark() != before.Mark() && before.HeldBy() == claw) && len(a.listeners.Of(claw)) > 0 {
			a.follow(fillSlots, claw)
		}
	}
}
