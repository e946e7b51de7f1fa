// The dashboard function serves the operator's page and the API's description.
package main

import (
	"factbus/shared/core/bus"
	"factbus/shared/host/function"
	"factbus/shared/transport/dashboard"
	"factbus/shared/transport/openapi"
	"factbus/shared/transport/rest"
)

func main() {
	function.ServeRoutes("dashboard", func(*bus.Bus) []rest.Route {
		return append(dashboard.Routes(), openapi.Route(rest.Routes()))
	})
}
