// Package metrics shows the bus to Prometheus. The gauges are read from the store at each scrape, and so
// hold in both homes. The counters live in a process, and only one machine has a process that sees everything.
package metrics

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"factbus/shared/core/bus"
	"factbus/shared/core/report"
	"factbus/shared/transport/rest"
)

// Route serves the gauges of the key's space, and what the meters have counted there.
func Route(meters ...*Meter) rest.Route {
	serve := func(reader bus.Reader, w http.ResponseWriter, r *http.Request) error {
		gauges, err := readGauges(r.Context(), report.For(reader))
		if err != nil {
			return err
		}
		all := prometheus.Gatherers{gauges}
		for _, meter := range meters {
			all = append(all, meter.gatherers(reader.Records().Space())...)
		}
		// API Gateway would take a compressed body for text.
		promhttp.HandlerFor(all, promhttp.HandlerOpts{DisableCompression: true}).ServeHTTP(w, r)
		return nil
	}
	return rest.Route{Pattern: "GET /metrics", Function: "metrics", Endpoint: rest.Large(rest.Streaming(rest.AsReader, serve))}
}
