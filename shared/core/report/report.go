// Package report answers questions about many facts or claws: queries, trees, counts, the overview and the history.
// It writes nothing, and its answers may lag where the store's indexes do.
package report

import (
	"factbus/shared/core/bus"
	"factbus/shared/core/records"
)

// Reporter makes reports for one reader.
type Reporter struct {
	reader bus.Reader
	db     *records.DB
}

// For returns a reader's Reporter.
func For(reader bus.Reader) Reporter { return Reporter{reader, reader.Records()} }
