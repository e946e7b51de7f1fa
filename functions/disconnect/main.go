// The disconnect function retires a claw.
package main

import "factbus/shared/host/function"

func main() { function.Serve("disconnect") }
