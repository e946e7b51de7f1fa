// The fanout function turns the table's stream into events.
package main

import "factbus/shared/host/function"

func main() { function.FanOut() }
