package records

// Allowance bounds what one look over the whole bus may read, however much is stored.
type Allowance struct {
	Entries int // of one index
	Records int // of one family
	Queues  int
	Bodies  int // that are read at once, and held for as long as their reader is slow
	Chores  int // that the sweeper has under way at once
}

// Allowance is smaller where reads are billed.
func (db *DB) Allowance() Allowance {
	if db.Store.Traits().Billed {
		return Allowance{Entries: 5000, Records: 500, Queues: 50, Bodies: 25, Chores: 128}
	}
	return Allowance{Entries: 200_000, Records: 5000, Queues: 1000, Bodies: 4, Chores: 32}
}
