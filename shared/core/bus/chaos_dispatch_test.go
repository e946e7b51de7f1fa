package bus_test

import (
	"errors"
	"fmt"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

const chaosConcurrency = 1

// work is one step of a worker's life, or of the admin's who limits it.
func (a actor) work(worker *claw) error {
	switch a.random.IntN(8) {
	case 0:
		return errorOf(worker.tryWork())
	case 1:
		return a.dropSockets(worker)
	case 2:
		return errorOf(a.SetLimit(a.ctx, "limited", protocol.LimitRequest{Paused: new(a.random.IntN(4) == 0)}))
	}
	detail, err := a.Claw(a.ctx, worker.ClawID)
	if len(detail.HeldIDs) == 0 {
		return errors.Join(err, errorOf(worker.tryWork()))
	}
	id := detail.HeldIDs[0]
	if a.random.IntN(3) == 0 {
		return errorOf(a.Fail(a.ctx, id, protocol.FailRequest{Hold: worker.hold(), Outcome: protocol.Failures[a.random.IntN(len(protocol.Failures))]}))
	}
	if _, err := worker.tryResolveAndNext(a.ctx, id); err != nil {
		return err
	}
	return a.noteResolved(worker, id)
}

// dropSockets closes them without a word to the bus, so that its next assignment is undelivered.
func (a actor) dropSockets(worker *claw) error {
	for _, s := range a.inbox.audience.In("").Of(worker.ClawID) {
		a.inbox.closed.Store(s.Socket, true)
	}
	return nil
}

// checkClaims replays every commit, and holds each claim to its claw's slots and to the limit.
// Only a parent may lend its place, and only to a deeper task.
func (c *chaos) checkClaims() {
	held := map[string]rules.Head{}
	for _, change := range c.fed {
		before, task := headsOf(change)
		if delete(held, task.ID); task.State != protocol.Claimed {
			continue
		}
		inSlots, inLimit := 0, 0
		for _, other := range held {
			if task.Attempt == before.Attempt || other.HasSubtasks && other.Depth < task.Depth {
				continue
			}
			if other.Holder == task.Holder {
				inSlots++
			}
			if slices.Contains(other.Needs, "limited") && slices.Contains(task.Needs, "limited") {
				inLimit++
			}
		}
		if held[task.ID] = task; inSlots >= c.slots[task.Holder] || inLimit >= chaosConcurrency {
			c.t.Fatalf("a task was claimed beside %d others in %d slots, and %d others under the limit", inSlots, c.slots[task.Holder], inLimit)
		}
	}
}

// checkAssignments makes sure that no attempt was sent to two workers.
func (c *chaos) checkAssignments() {
	sentTo := map[string]string{}
	for _, s := range c.inbox.audience.In("").All() {
		for _, e := range c.inbox.take(s.Socket, protocol.FactAssigned) {
			attempt := fmt.Sprint(e.Fact.ID, "/", e.Fact.Attempt)
			if first := sentTo[attempt]; first != "" && first != s.Claw || *e.Fact.ClaimedBy != s.Claw {
				c.t.Fatalf("attempt %s went to a worker that does not hold it", attempt)
			}
			sentTo[attempt] = s.Claw
		}
	}
}

func (c *chaos) checkAllIsFree() {
	same(c.world, "still counted by the limit", must(c.Limits(c.ctx))[0].Running, 0)
	for _, claw := range c.claws {
		for range c.slots[claw.ClawID] {
			c.ok(claw.claim(claw.task()))
		}
		c.refused(refusal.NoSlot, claw.claim(claw.task()))
	}
}
