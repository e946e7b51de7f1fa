package metrics

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factbus/shared/core/report"
	"factbus/shared/protocol"
)

const namespace = "factbus"

// mostTypes bounds the series that agents can create by inventing types. The rest share the empty label, which no type has.
const mostTypes = 100

func readGauges(ctx context.Context, b report.Reporter) (prometheus.Gatherer, error) {
	stats, err := b.Stats(ctx)
	if err != nil {
		return nil, err
	}
	overview, err := b.Overview(ctx)
	if err != nil {
		return nil, err
	}
	registry := prometheus.NewRegistry()
	vector := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, value int) { vector(name, help).WithLabelValues().Set(float64(value)) }

	setEach(vector("facts", "Stored facts.", "state"), stats.Facts.ByState)
	setEach(vector("claws", "Registered claws.", "state"), stats.Claws.ByState)
	gauge("claws_connected", "Claws with a subscribed socket.", stats.Claws.Connected)
	gauge("tasks_waiting", "Tasks that wait for a claim.", overview.Waiting)
	gauge("claims", "Claims that live claws hold.", overview.Running)
	gauge("claims_lapsing", "Claims that will soon lapse.", len(overview.Lapsing))
	gauge("dead_letters", "Stored facts that died undone.", overview.DeadLetters)

	depths, waits := map[string]int{}, map[string]float64{}
	byCause := map[protocol.Cause]int{
		protocol.Paused: 0, protocol.RateLimit: 0, protocol.ConcurrencyLimit: 0, protocol.GroupLimit: 0, protocol.AllResting: 0,
		protocol.MinuteTokenLimit: 0, protocol.DayTokenLimit: 0,
	}
	for _, q := range overview.Queues {
		if _, known := depths[q.Type]; !known && len(depths) >= mostTypes {
			q.Type = ""
		}
		depths[q.Type], waits[q.Type] = depths[q.Type]+q.Depth, max(waits[q.Type], q.WaitSeconds)
		byCause[q.Cause] += q.Depth
	}
	gauge("tasks_stranded", "Tasks in queues whose first task no live claw can take.", byCause[protocol.Stranded])
	setEach(vector("tasks_waiting_by_cause", "Tasks that wait for a claim, by why the first of their queue does.", "cause"), byCause)
	setEach(vector("queue_depth", "Tasks that wait for a claim, by type.", "fact_type"), depths)
	setEach(vector("queue_wait_seconds", "How long the task that is first in line has waited.", "fact_type"), waits)
	return registry, readUsage(ctx, b,
		vector("tokens_today", "Tokens that attempts have reported since midnight in UTC.", "capability", "direction"),
		vector("cost_today", "Their cost, at the user's prices.", "capability"))
}

func setEach[Label ~string, N int | float64](gauges *prometheus.GaugeVec, values map[Label]N) {
	for label, value := range values {
		gauges.WithLabelValues(string(label)).Set(float64(value))
	}
}
