package bus

import (
	"cmp"
	"context"
	"iter"
	"strconv"

	"factbus/shared/core/audience"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// fleet reads the claws that are in the states. If the allowance runs out, those of the later states are left out.
func (b *Bus) fleet(ctx context.Context, states ...protocol.ClawState) (fleet []rules.Member, cut bool, err error) {
	seen := map[string]bool{} // a lagging index may list a claw under two states
	for _, state := range states {
		for ids, err := range b.ids(ctx, claws, catalog(clawsIn(state))) {
			if err != nil || len(seen) >= b.allowance().records {
				return fleet, true, err
			}
			members, err := b.members(ctx, ids)
			if err != nil {
				return nil, false, err
			}
			for _, m := range members {
				if !seen[m.Claw.ID] {
					seen[m.Claw.ID], fleet = true, append(fleet, m)
				}
			}
		}
	}
	return fleet, false, nil
}

// listedAsLive yields the ids of the claws that could work when they were last written. Ask each whether it still can.
func (b *Bus) listedAsLive(ctx context.Context) iter.Seq2[[]string, error] {
	return b.ids(ctx, claws, catalog(clawsIn(protocol.Active)), catalog(clawsIn(protocol.Degraded)))
}

// members returns those of the claws that are registered.
func (b *Bus) members(ctx context.Context, ids []string) (found []rules.Member, err error) {
	t := b.beginList(ctx)
	workers := t.workers(ids)
	if err := t.commit(); err != nil {
		return nil, err
	}
	listeners, err := b.sockets.Audience(ctx)
	if err != nil {
		return nil, err
	}
	for _, worker := range workers {
		m := rules.Member{Claw: worker.Claw, Slots: worker.Slots}
		for _, s := range listeners.Of(m.Claw.ID) {
			m.Sockets = append(m.Sockets, &s.Filter)
		}
		if !m.Claw.Retired {
			found = append(found, m)
		}
	}
	return found, nil
}

// byInterest returns a way to find the members whose filters might admit a queue, without asking them all.
func byInterest(fleet []rules.Member) (near func(rules.Queue) []rules.Member) {
	var filters audience.Audience
	members := make(map[string]rules.Member, len(fleet))
	for _, m := range fleet {
		members[m.Claw.ID] = m
		for i, filter := range m.Filters() {
			filters.Add(&audience.Subscriber{Socket: m.Claw.ID + strconv.Itoa(i), Claw: m.Claw.ID, Filter: *filter})
		}
	}
	return func(queue rules.Queue) (found []rules.Member) {
		for _, s := range filters.Near(queue) {
			found = append(found, members[s.Claw])
		}
		return found
	}
}

// Claw shows one claw, with the facts that it holds.
func (rd Reader) Claw(ctx context.Context, id string) (protocol.ClawDetail, error) {
	found, err := rd.bus.members(ctx, []string{id})
	if len(found) == 0 {
		return protocol.ClawDetail{}, cmp.Or(err, noSuchClaw(id))
	}
	return protocol.ClawDetail{Claw: found[0].Show(rd.bus.clock()), HeldIDs: found[0].Slots.Held.All()}, nil
}

// Why explains what a fact waits for, and what keeps each claw from it.
func (rd Reader) Why(ctx context.Context, id string) (protocol.Why, error) {
	f, err := rd.bus.settled(ctx, id)
	if err != nil {
		return protocol.Why{}, err
	}
	var fleet []rules.Member
	if f.IsWaiting() {
		fleet, _, err = rd.bus.fleet(ctx, protocol.ClawStates...)
	}
	return f.Why(fleet, rd.bus.clock()), err
}
