// The connect function registers a claw.
package main

import "factbus/shared/host/function"

func main() { function.Serve("connect") }
