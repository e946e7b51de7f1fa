// The admin function serves the admin's routes.
package main

import (
	_ "time/tzdata" // for schedules

	"factbus/shared/host/function"
)

func main() { function.Serve("admin") }
