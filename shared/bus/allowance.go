package bus

// An allowance bounds what one look over the whole bus may read, however much is stored.
type allowance struct {
	entries int // of one index
	records int // of one family
	lanes   int
	chores  int // that the sweeper has under way at once
}

func (b *Bus) allowance() allowance {
	if b.store.Traits().Frugal {
		return allowance{entries: 5000, records: 500, lanes: 50, chores: 128}
	}
	return allowance{entries: 200_000, records: 5000, lanes: 1000, chores: 32}
}
