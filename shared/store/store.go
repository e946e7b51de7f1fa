// Package store is the contract between the operations and a database: versioned
// records, sorted indexes over them, and a feed of their changes. A store holds no rule,
// and does not know what a record means.
package store

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"time"
)

// Store is implemented over Pebble and over DynamoDB. Package storetest holds both to this contract.
type Store interface {
	// Get returns the current record for each key, in the order asked. An absent one has Version 0.
	// The caller must not change a Value, and must Commit before it tells anyone what it read.
	Get(ctx context.Context, keys ...Key) ([]Record, error)

	// Commit applies all the writes or none, and returns ErrConflict if a record is not at the version
	// expected. After any other error the outcome is unknown. When it returns nil the writes are
	// durable, and so is all that was read before; with no writes, it only waits for that.
	Commit(ctx context.Context, writes ...Write) error

	// Stage is Commit, but may return before the writes are durable. Later reads see them at once, and a later Commit covers them.
	Stage(ctx context.Context, writes ...Write) error

	// Scan returns up to limit entries of a range in order, and fewer only at the range's end.
	// It may miss, or still show, what changed within the last Traits.IndexLag. As after a Get, Commit before telling anyone.
	Scan(ctx context.Context, r Range, limit int) ([]Hit, error)

	// Changes feeds every change committed after it returns, at least once and in order for each key.
	// The channel closes when ctx ends.
	Changes(ctx context.Context) (<-chan []Change, error)

	// Room says how near the store is to being full.
	Room() Room

	Traits() Traits
}

// Room is how much more a store can take.
type Room uint8

// The steps by which a store fills up. Past the last it refuses every write but a delete.
const (
	Ample Room = iota
	Low
	Scarce
)

// Snapshotter is a Store that can show all its records as they were at one instant.
type Snapshotter interface {
	// Snapshot returns a store that may only be read, until release is called.
	Snapshot(ctx context.Context) (frozen Store, release func(), err error)
}

// Tallier is a Store that can count a space's records by their Tally without reading them.
type Tallier interface {
	Tallies(space string) map[string]int
}

// Traits are the ways in which stores differ.
type Traits struct {
	// IndexLag is how far the indexes and the feed may trail a commit.
	IndexLag time.Duration
	// OptionalIndexes says that the store keeps those too. One that pays for each entry does not.
	OptionalIndexes bool
	// Remote says that each call is a round trip, so calls are best made side by side.
	Remote bool
	// Billed says that each record read costs money, so a look over the whole bus reads few.
	Billed bool
}

// ErrConflict means that another commit came first: read again and decide again.
var ErrConflict = errors.New("store: a record changed since it was read")

// ErrUnavailable is in an error that may pass, such as throttling or a broken connection. Any other will come again.
var ErrUnavailable = errors.New("store: unavailable for now")

// ErrFull means that there is no room, and that nothing was written.
var ErrFull = errors.New("store: the disk is full")

// MaxWrites is the most that one commit may hold, each for a different key. It is DynamoDB's limit.
const MaxWrites = 100

// Key names a record.
type Key string

// Version is the id of the commit that last wrote a record. It is random, so a retried commit can
// know its own work, and a record that was deleted and made again is never taken for the old one.
type Version uint64

// AnyVersion makes a delete unconditional.
const AnyVersion Version = math.MaxUint64

// NewVersion returns the id for a commit.
func NewVersion() Version { return Version(1 + rand.Uint64N(math.MaxUint64-1)) }

// Record is a stored value.
type Record struct {
	Version Version
	Value   []byte
}

// Write replaces a record and its index entries, or deletes them if Value is nil.
// Deleting what is already gone succeeds.
type Write struct {
	Key     Key
	Expect  Version // 0 if the record must not exist
	Unseen  bool    // the caller knows that it does not, so a store that would have to look need not
	Guard   bool    // the record is only checked to be at Expect, and stays as it is
	Value   []byte
	Entries []Entry // one at most for each Index
	Note    any     // handed back in its Change, by a feed that stays within the process
	Tally   string  // the label that a Tallier counts the record under, if any
}

// Change is one write as the feed shows it. Old is nil for a new record, and New for a deleted one.
type Change struct {
	Key      Key
	Old, New []byte
	Note     any // of the Write, or nil
}
