// The schemas function keeps the schemas, and checks payloads against them.
package main

import "factbus/shared/host/function"

func main() { function.Serve("schemas") }
