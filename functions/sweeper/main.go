// The sweeper function applies the deadlines that are due, and removes what is old.
package main

import (
	_ "time/tzdata" // for schedules

	"factbus/shared/host/function"
	"factbus/shared/store/blobbucket"
)

func main() { function.Sweeper(function.WithBlobs(blobbucket.New)) }
