// The query function reads and lists facts.
package main

import "factbus/shared/function"

func main() { function.Serve("query") }
