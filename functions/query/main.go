// The query function reads and lists facts.
package main

import "factbus/shared/host/function"

func main() { function.Serve("query") }
