// The mcp function serves the bus's tools over MCP.
package main

import (
	"factbus/shared/host/function"
	"factbus/shared/store/blobbucket"
	"factbus/shared/transport/mcpbus"
)

func main() { function.ServeRoutes("mcp", mcpbus.Routes, function.WithBlobs(blobbucket.New)) }
