package bus

// An allowance bounds what one look over the whole bus may read, however much is stored.
type allowance struct {
	entries int // of one index
	records int // of one family
	queues  int
	bodies  int // that are read at once, and held for as long as their reader is slow
	chores  int // that the sweeper has under way at once
}

func (b *Bus) allowance() allowance {
	if b.store.Traits().Billed {
		return allowance{entries: 5000, records: 500, queues: 50, bodies: 25, chores: 128}
	}
	return allowance{entries: 200_000, records: 5000, queues: 1000, bodies: 4, chores: 32}
}
