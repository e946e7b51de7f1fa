// The resolve function finishes a fact and publishes its results.
package main

import "factbus/shared/host/function"

func main() { function.Serve("resolve") }
