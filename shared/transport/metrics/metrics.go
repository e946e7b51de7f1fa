// Package metrics shows the bus to Prometheus. The gauges are read from the store at each scrape, and so
// hold in both homes. The counters live in a process, and only one machine has a process that sees everything.
package metrics

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"factbus/shared/core/report"
	"factbus/shared/transport/rest"
)

// Route serves the gauges of a bus, and whatever else is given.
func Route(also ...prometheus.Gatherer) rest.Route {
	serve := func(b report.Reporter, w http.ResponseWriter, r *http.Request) error {
		gauges, err := readGauges(r.Context(), b)
		if err != nil {
			return err
		}
		// API Gateway would take a compressed body for text.
		promhttp.HandlerFor(append(prometheus.Gatherers{gauges}, also...), promhttp.HandlerOpts{DisableCompression: true}).ServeHTTP(w, r)
		return nil
	}
	return rest.Route{Pattern: "GET /metrics", Function: "metrics", Endpoint: rest.Large(rest.Streaming(rest.AsReporter, serve))}
}
