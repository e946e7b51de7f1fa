// The metrics function shows the bus to Prometheus.
package main

import (
	"factbus/shared/core/bus"
	"factbus/shared/host/function"
	"factbus/shared/transport/metrics"
	"factbus/shared/transport/rest"
)

func main() {
	function.ServeRoutes("metrics", func(*bus.Bus) []rest.Route { return []rest.Route{metrics.Route()} })
}
