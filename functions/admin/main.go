// The admin function serves the admin's routes.
package main

import "factbus/shared/function"

func main() { function.Serve("admin") }
