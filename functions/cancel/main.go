// The cancel function cancels a fact and its descendants.
package main

import "factbus/shared/function"

func main() { function.Serve("cancel") }
