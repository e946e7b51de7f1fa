// Package report answers questions about many facts or claws: queries, trees, counts, the overview and the history.
// It writes nothing, and its answers may lag where the store's indexes do.
package report

import (
	"factbus/shared/core/bus"
	"factbus/shared/core/records"
)

// Basic makes the reports that any key may ask for. A narrow key gets only its own part of each.
type Basic struct {
	guest bus.Guest
	db    *records.DB
}

// Reporter makes every report, for one reader.
type Reporter struct{ Basic }

// BasicFor returns a key's Basic.
func BasicFor(guest bus.Guest) Basic { return Basic{guest, guest.Records()} }

// For returns a reader's Reporter.
func For(reader bus.Reader) Reporter { return Reporter{BasicFor(reader.Guest)} }
