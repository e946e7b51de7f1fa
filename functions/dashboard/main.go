// The dashboard function serves the operator's page and the API's description.
package main

import (
	"factbus/shared/api"
	"factbus/shared/bus"
	"factbus/shared/dashboard"
	"factbus/shared/function"
	"factbus/shared/openapi"
)

func main() {
	function.ServeRoutes("dashboard", func(*bus.Bus) []api.Route {
		return append(dashboard.Routes(), openapi.Route(api.Routes()))
	})
}
