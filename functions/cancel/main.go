// The cancel function cancels a fact and its descendants.
package main

import "factbus/shared/host/function"

func main() { function.Serve("cancel") }
