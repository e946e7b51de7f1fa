package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

var slowBuckets = []float64{.01, .1, .5, 1, 2.5, 5, 15, 30, 60, 120, 300, 900, 3600, 14400}

// workMeter counts the steps of one space's facts.
type workMeter struct {
	prometheus.Gatherer
	moves     map[rules.Move]prometheus.Counter
	deaths    *prometheus.CounterVec
	wait, run prometheus.Histogram
}

func newWorkMeter() *workMeter {
	registry := prometheus.NewRegistry()
	add := promauto.With(registry)
	m := &workMeter{
		Gatherer: registry,
		moves:    map[rules.Move]prometheus.Counter{},
		deaths:   add.NewCounterVec(counter("deaths_total", "Facts that died undone."), []string{"reason"}),
		wait:     add.NewHistogram(times("wait_seconds", "From when a fact was published to its claim.", slowBuckets)),
		run:      add.NewHistogram(times("run_seconds", "From a claim to its resolve.", slowBuckets)),
	}
	// A series that starts at zero lets rate() see its first rise.
	moves := add.NewCounterVec(counter("moves_total", "Steps that facts have taken."), []string{"move"})
	for _, move := range rules.Moves {
		m.moves[move] = moves.WithLabelValues(string(move))
	}
	for _, reason := range protocol.Reasons {
		m.deaths.WithLabelValues(string(reason))
	}
	return m
}

func (m *workMeter) moved(before, after *rules.Head) {
	move := rules.MoveOf(before, after)
	if move != "" {
		m.moves[move].Inc()
	}
	switch {
	case move == rules.Claimed:
		m.wait.Observe(after.Waited.Seconds())
	case move == rules.Resolved && after.ClaimedAt != 0:
		m.run.Observe(after.Since.Sub(after.ClaimedAt).Seconds())
	case rules.Died(before, after):
		m.deaths.WithLabelValues(string(after.Reason)).Inc()
	}
}
