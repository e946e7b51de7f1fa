// The fail function ends a claim with an error.
package main

import "factbus/shared/host/function"

func main() { function.Serve("fail") }
