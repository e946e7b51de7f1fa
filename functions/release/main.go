// The release function hands a claim back.
package main

import "factbus/shared/host/function"

func main() { function.Serve("release") }
