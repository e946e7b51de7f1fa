// The connect function registers a claw.
package main

import "factbus/shared/function"

func main() { function.Serve("connect") }
