// The publish function accepts a fact.
package main

import "factbus/shared/function"

func main() { function.Serve("publish") }
