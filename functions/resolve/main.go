// The resolve function finishes a fact and publishes its results.
package main

import "factbus/shared/function"

func main() { function.Serve("resolve") }
