// The sweeper function applies the deadlines that are due, and removes what is old.
package main

import "factbus/shared/host/function"

func main() { function.Sweeper() }
