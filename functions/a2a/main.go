// Command a2a serves A2A and its cards.
package main

import (
	"factbus/shared/host/function"
	"factbus/shared/store/blobbucket"
	"factbus/shared/transport/a2abus"
)

func main() { function.ServeRoutes("a2a", a2abus.Function.Routes, function.WithBlobs(blobbucket.New)) }
