// The admin function serves the admin's routes.
package main

import "factbus/shared/host/function"

func main() { function.Serve("admin") }
