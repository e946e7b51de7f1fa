package report

import (
	"context"
	"math"
	"strings"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Stats counts the facts and the claws.
func (rp Reporter) Stats(ctx context.Context) (protocol.Stats, error) {
	stats := protocol.Stats{ProtocolVersion: protocol.Version}
	if err := rp.countFacts(ctx, &stats.Facts); err != nil {
		return stats, err
	}
	err := rp.countClaws(ctx, &stats.Claws)
	return stats, err
}

// Metrics is Stats, and how well the bus keeps up.
func (rp Reporter) Metrics(ctx context.Context) (protocol.Metrics, error) {
	stats, err := rp.Stats(ctx)
	if err != nil {
		return protocol.Metrics{}, err
	}
	now := rp.db.Clock().Now
	metrics := protocol.Metrics{Stats: stats, Timestamp: now.Seconds()}
	everything, _ := rules.CheckFilter(protocol.Filter{}) // the defaults are valid
	for tasks, err := range rp.db.Waiting(ctx, &everything, 1, rules.Queue.IsTask) {
		if err != nil {
			return metrics, err
		}
		if len(tasks) > 0 {
			metrics.UrgentWaitSeconds = now.Sub(tasks[0].Since).Seconds()
			break
		}
	}
	listeners, err := rp.guest.Audience(ctx)
	if err == nil {
		metrics.Sockets = listeners.Len()
	}
	return metrics, err
}

func zeroes[K comparable](keys []K) map[K]int {
	counts := make(map[K]int, len(keys))
	for _, key := range keys {
		counts[key] = 0
	}
	return counts
}

func (rp Reporter) countClaws(ctx context.Context, counts *protocol.ClawCounts) error {
	counts.ByState = zeroes(protocol.ClawStates)
	for _, state := range protocol.ClawStates {
		count, err := rp.db.Count(ctx, math.MaxInt, records.Catalog(records.ClawsIn(state)))
		if err != nil {
			return err
		}
		counts.ByState[state] = count
		counts.Total += count
	}
	counts.Active = counts.ByState[protocol.Active]
	listeners, err := rp.guest.Audience(ctx)
	if err != nil {
		return err
	}
	connected := map[string]bool{}
	for _, s := range listeners.All() {
		connected[s.Claw] = true
	}
	delete(connected, protocol.Watcher)
	counts.Connected = len(connected)
	return nil
}

func (rp Reporter) countFacts(ctx context.Context, counts *protocol.FactCounts) (err error) {
	tallies, exact := rp.db.Tallies()
	if !exact {
		tallies = map[string]int{}
		err = rp.estimate(ctx, tallies)
	}
	counts.ByState, counts.ByTrust = zeroes(protocol.ListedStates), zeroes(protocol.Trusts)
	for tally, count := range tallies {
		state, trust, _ := strings.Cut(tally, "/")
		counts.ByState[protocol.State(state)] += count
		counts.ByTrust[protocol.Trust(trust)] += count
		counts.Total += count
	}
	return err
}
