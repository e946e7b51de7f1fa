// The disconnect function retires a claw.
package main

import "factbus/shared/function"

func main() { function.Serve("disconnect") }
