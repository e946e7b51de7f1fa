// The status function shows the bus's health, its counts and its claws.
package main

import "factbus/shared/host/function"

func main() { function.Serve("status") }
