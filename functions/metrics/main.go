// The metrics function shows the bus to Prometheus.
package main

import (
	"factbus/shared/api"
	"factbus/shared/bus"
	"factbus/shared/function"
	"factbus/shared/metrics"
)

func main() {
	function.ServeRoutes("metrics", func(b *bus.Bus) []api.Route { return []api.Route{metrics.Route(b)} })
}
