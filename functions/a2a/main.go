// Command a2a serves A2A and its cards.
package main

import (
	"factbus/shared/a2abus"
	"factbus/shared/function"
)

func main() { function.ServeRoutes("a2a", a2abus.Function.Routes) }
