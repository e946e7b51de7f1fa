// The fail function ends a claim with an error.
package main

import "factbus/shared/function"

func main() { function.Serve("fail") }
