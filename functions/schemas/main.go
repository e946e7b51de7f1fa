// The schemas function keeps the schemas, and checks payloads against them.
package main

import "factbus/shared/function"

func main() { function.Serve("schemas") }
