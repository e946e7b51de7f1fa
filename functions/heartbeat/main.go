// The heartbeat function notes that a claw is alive.
package main

import "factbus/shared/host/function"

func main() { function.Serve("heartbeat") }
