// The mcp function serves the bus's tools over MCP.
package main

import (
	"factbus/shared/function"
	"factbus/shared/mcpbus"
)

func main() { function.ServeRoutes("mcp", mcpbus.Routes) }
