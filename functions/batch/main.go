// The batch function runs many writes on facts in one request.
package main

import "factbus/shared/host/function"

func main() { function.Serve("batch") }
