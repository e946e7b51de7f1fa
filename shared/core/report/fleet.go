package report

import (
	"cmp"
	"context"
	"strconv"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// fleet reads the claws that are in the states. If the allowance runs out, those of the later states are left out.
func (rp Basic) fleet(ctx context.Context, states ...protocol.ClawState) (fleet []rules.Member, cut bool, err error) {
	seen := map[string]bool{} // a lagging index may list a claw under two states
	for _, state := range states {
		for ids, err := range rp.db.IDs(ctx, records.Claws, records.Catalog(records.ClawsIn(state))) {
			if err != nil || len(seen) >= rp.db.Allowance().Records {
				return fleet, true, err
			}
			members, err := rp.members(ctx, ids)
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

// members returns those of the claws that are registered.
func (rp Basic) members(ctx context.Context, ids []string) (found []rules.Member, err error) {
	t := rp.db.BeginList(ctx)
	workers := t.Workers(ids)
	if err := t.Commit(); err != nil {
		return nil, err
	}
	listeners, err := rp.guest.Audience(ctx)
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
func (rp Reporter) Claw(ctx context.Context, id string) (protocol.ClawDetail, error) {
	found, err := rp.members(ctx, []string{id})
	if len(found) == 0 {
		return protocol.ClawDetail{}, cmp.Or(err, records.NoSuchClaw(id))
	}
	return protocol.ClawDetail{Claw: found[0].Show(rp.db.Clock()), HeldIDs: found[0].Slots.Held.All()}, nil
}
