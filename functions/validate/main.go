// The validate function counts a vote for or against a fact.
package main

import "factbus/shared/function"

func main() { function.Serve("validate") }
