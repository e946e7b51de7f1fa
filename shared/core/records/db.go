// Package records is the bus's data in a Store: where each record lies, how one attempt reads and commits several,
// and what must be written together. It decides nothing about who may do what, and sends no event.
package records

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Config says how records are kept. All but Moved and Blobs are required.
type Config struct {
	Store store.Store
	Blobs store.Blobs
	Now   func() time.Time
	Log   *slog.Logger
	// KeepClaws is how long a silent claw is kept, and DownAfter how long may pass between two calls of NoteRunning.
	KeepClaws, DownAfter time.Duration
	// StartAhead is how long before its turn under a rate a task may be assigned.
	StartAhead time.Duration
	// Webhooks names the spaces that have one. Only they keep word of what is to be posted.
	Webhooks map[string]string
	// Moved is told of each committed step of a fact.
	Moved func(ctx context.Context, space string, before, after *rules.Head)
}

// DB is the records of one space. It is safe for concurrent use.
type DB struct {
	*process
	*space
	whole store.Store // of which Store is this space's part
	Store store.Store
}

// process is what all the spaces of a DB share.
type process struct {
	config       Config
	defaultSpace *space
	uptime       atomic.Pointer[notedUptime] // nil in a process that does not call NoteRunning
	sequence     atomic.Int64
	knownQueues  *lru.Cache[string, rules.Queue] // by id, which always means the same queue

	damageLog rate.Sometimes
}

// Open prepares an empty store, or checks that this build can read a used one. It returns the default space.
func Open(ctx context.Context, config Config) (*DB, error) {
	knownQueues, _ := lru.New[string, rules.Queue](50_000) // it fails only on a size under 1
	db := &DB{Store: store.InSpace(config.Store, "", isShared), whole: config.Store, space: new(space), process: &process{config: config, knownQueues: knownQueues, damageLog: rate.Sometimes{First: 10, Interval: time.Minute}}}
	db.defaultSpace = db.space
	return db, db.openFormat(ctx)
}

// Restart readies the records of a bus that was down until now.
func (db *DB) Restart(ctx context.Context) error {
	if err := db.resumeSequence(ctx); err != nil {
		return err
	}
	if err := db.Upgrade(ctx); err != nil {
		return err
	}
	err := db.saveUptime(ctx, rules.Uptime.Restarted)
	if errors.Is(err, store.ErrFull) { // reads can be served meanwhile, and the outage goes on until there is room
		return nil
	}
	return err
}
