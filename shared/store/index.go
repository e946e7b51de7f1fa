package store

import "strings"

// Index is one of the sorted views over the records. The numbers are stored, and never change.
type Index uint8

// The indexes. What their partitions hold is the business of the operations.
const (
	Log Index = iota
	ByType
	Ready
	Due
	ByParent
	ByRoot
	Catalog
	BySource
	ByHolder
	ByState
	ByCaller

	// IndexCount is the number of indexes.
	IndexCount
)

// Optional reports whether the index only speeds up a query that another can answer.
func (i Index) Optional() bool { return i >= BySource }

// Crowded reports whether one partition of the index may take a write for every fact on the bus.
func (i Index) Crowded() bool { return i <= Due }

// Entry is a record's place in an index. Sort is not empty, and is unique within the partition.
type Entry struct {
	Index     Index
	Partition string
	Sort      string
}

// Range is the part of a partition with From <= Sort < To. An empty bound is open.
type Range struct {
	Index      Index
	Partition  string
	From, To   string
	Descending bool
}

// Hit is an entry that a scan found.
type Hit struct {
	Key  Key
	Sort string
}

// Past returns what is left of the range after the entry with this Sort, or all of it for an empty one.
func (r Range) Past(sort string) Range {
	switch {
	case sort == "":
	case r.Descending:
		r.To = sort
	default:
		r.From = sort + "\x00"
	}
	return r
}

// Compare orders hits as a scan of the range returns them.
func (r Range) Compare(a, b Hit) int {
	if r.Descending {
		a, b = b, a
	}
	return strings.Compare(a.Sort, b.Sort)
}
