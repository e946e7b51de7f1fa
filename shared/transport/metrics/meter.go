package metrics

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/transport/rest"
)

var (
	quickBuckets = []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 25}
	slowBuckets  = []float64{.01, .1, .5, 1, 2.5, 5, 15, 30, 60, 120, 300, 900, 3600, 14400}
)

// Meter implements bus.Meter, and gathers what it has counted. On the path of a request it only adds to atomic counters.
type Meter struct {
	prometheus.Gatherer
	moves            map[rules.Move]prometheus.Counter
	deaths, refusals *prometheus.CounterVec
	wait, run, lag   prometheus.Histogram
	requests         *prometheus.HistogramVec
}

// NewMeter returns a meter at zero, which also reports on the Go runtime and the process.
func NewMeter() *Meter {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, labels)
	}
	times := func(name, help string, buckets []float64) prometheus.HistogramOpts {
		return prometheus.HistogramOpts{Namespace: namespace, Name: name, Help: help, Buckets: buckets}
	}
	m := &Meter{
		Gatherer: registry,
		moves:    map[rules.Move]prometheus.Counter{},
		deaths:   counters("deaths_total", "Facts that died undone.", "reason"),
		refusals: counters("refusals_total", "Requests that were refused or failed.", "route", "status"),
		wait:     add.NewHistogram(times("wait_seconds", "From when a fact was published to its claim.", slowBuckets)),
		run:      add.NewHistogram(times("run_seconds", "From a claim to its resolve.", slowBuckets)),
		lag:      add.NewHistogram(times("fanout_lag_seconds", "From a change of state to when its event was queued for the sockets.", quickBuckets)),
		requests: add.NewHistogramVec(times("request_seconds", "How long requests took.", quickBuckets), []string{"route"}),
	}
	// A series that starts at zero lets rate() see its first rise.
	moves := counters("moves_total", "Steps that facts have taken.", "move")
	for _, move := range rules.Moves {
		m.moves[move] = moves.WithLabelValues(string(move))
	}
	for _, reason := range []protocol.Reason{protocol.TTLExpired, protocol.AttemptsExhausted, protocol.Cancelled, protocol.InputDead, protocol.Rejected} {
		m.deaths.WithLabelValues(string(reason))
	}
	return m
}

// Moved implements bus.Meter.
func (m *Meter) Moved(before, after *rules.Head) {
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

// FannedOut implements bus.Meter.
func (m *Meter) FannedOut(lag time.Duration) { m.lag.Observe(lag.Seconds()) }

// Time makes each of the routes report its answers, and returns them.
func (m *Meter) Time(routes []rest.Route) []rest.Route {
	for i, route := range routes {
		durations := m.requests.WithLabelValues(route.Pattern)
		routes[i].Answered = func(status int, took time.Duration) {
			if durations.Observe(took.Seconds()); status >= 400 {
				m.refusals.WithLabelValues(route.Pattern, strconv.Itoa(status)).Inc()
			}
		}
	}
	return routes
}
