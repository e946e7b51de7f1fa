// The publish function accepts a fact.
package main

import "factbus/shared/host/function"

func main() { function.Serve("publish") }
