package metrics

import (
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factbus/shared/core/rules"
	"factbus/shared/transport/rest"
)

var quickBuckets = []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 25}

// Meter implements bus.Meter. On the path of a request it only adds to atomic counters.
type Meter struct {
	spaces sync.Map // of *workMeter, by id

	// These are of the whole process, so only the default space is shown them.
	process  *prometheus.Registry
	refusals *prometheus.CounterVec
	lag      prometheus.Histogram
	requests *prometheus.HistogramVec
}

// NewMeter returns a meter at zero, which also reports on the Go runtime and the process.
func NewMeter() *Meter {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	return &Meter{
		process:  registry,
		refusals: add.NewCounterVec(counter("refusals_total", "Requests that were refused or failed."), []string{"route", "status"}),
		lag:      add.NewHistogram(times("fanout_lag_seconds", "From a change of state to when its event was queued for the sockets.", quickBuckets)),
		requests: add.NewHistogramVec(times("request_seconds", "How long requests took.", quickBuckets), []string{"route"}),
	}
}

func counter(name, help string) prometheus.CounterOpts {
	return prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}
}

func times(name, help string, buckets []float64) prometheus.HistogramOpts {
	return prometheus.HistogramOpts{Namespace: namespace, Name: name, Help: help, Buckets: buckets}
}

func (m *Meter) workIn(space string) *workMeter {
	known, ok := m.spaces.Load(space)
	if !ok {
		known, _ = m.spaces.LoadOrStore(space, newWorkMeter())
	}
	return known.(*workMeter)
}

func (m *Meter) gatherers(space string) []prometheus.Gatherer {
	if space != "" {
		return []prometheus.Gatherer{m.workIn(space)}
	}
	return []prometheus.Gatherer{m.workIn(space), m.process}
}

// Moved implements bus.Meter.
func (m *Meter) Moved(space string, before, after *rules.Head) { m.workIn(space).moved(before, after) }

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
