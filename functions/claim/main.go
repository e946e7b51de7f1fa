// The claim function gives a fact to a claw.
package main

import "factbus/shared/host/function"

func main() { function.Serve("claim") }
