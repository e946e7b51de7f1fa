// The validate function counts a vote for or against a fact.
package main

import "factbus/shared/host/function"

func main() { function.Serve("validate") }
