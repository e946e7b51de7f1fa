// Package bus holds the operations. Each reads from one Store, asks package rules, and
// commits on the condition that nothing changed; a lost race reads and decides again.
// Events come from the store's changes, never from a request. The package knows no HTTP,
// and no particular database.
package bus

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Config says how a bus is put together. Store and Policy are required.
type Config struct {
	Store   store.Store
	Blobs   store.Blobs // nil for a process that touches no file's bytes
	Policy  rules.Policy
	Sockets Sockets // nil for a process that serves none and counts none

	// Webhooks has the URL that a space's notifications go to, by the space's name. The default space's is "".
	Webhooks map[string]string
	// Keyless lets requests in without a key for as long as the bus has none. Only a loopback address may set it.
	Keyless bool
	// Restarted says that the bus was down until now, which a function on AWS never is.
	Restarted bool
	// DownAfter is how long may pass between two calls of NoteRunning before the bus counts as down.
	DownAfter time.Duration
	// HoldsSockets says that this process has the sockets of the workers that it assigns tasks to, as one machine does.
	// It then knows which are idle, and assigns a task as it is published.
	HoldsSockets bool
	// StartAhead is how long before its turn under a rate a task may be assigned. It must outlast the time between two sweeps.
	StartAhead time.Duration
	// FinestSchedule is the shortest interval that the sweeper's pace can keep to; a second if zero.
	FinestSchedule time.Duration
	// SeenEvery is how often a claw's signs of life are written down, and so how late it may be found offline.
	SeenEvery time.Duration
	// PollEvery is how often a waiting request looks again. Zero suits a process that
	// follows a feed without lag, since the feed then wakes it.
	PollEvery time.Duration

	Meter Meter // nil for a process that keeps no counters

	Now func() time.Time // time.Now if nil
	Log *slog.Logger     // slog.Default() if nil
}

// Bus is a view of one space. It is safe for concurrent use, and starts no goroutine that outlives a call.
type Bus struct {
	*process
	*space
	db      *records.DB
	sockets Sockets
	// inBatch says that nothing may be sent before the batch's one sync.
	inBatch bool

	key   *rules.Key // of the request that this view serves, if any
	tasks []string   // that the request is made for
}

// WithSockets returns the bus with another view of the same sockets.
func (b *Bus) WithSockets(view Sockets) *Bus {
	with := *b
	with.sockets = view
	return &with
}

// process is what all the views of a bus share.
type process struct {
	config Config
	policy rules.Policy
	log    *slog.Logger

	schemas   *lru.Cache[scoped, *knownSchema] // a version never changes
	limiters  *lru.Cache[scoped, *rate.Limiter]
	announced *lru.Cache[bodyID, *rules.Body]
	turns     *lru.Cache[scoped, int64] // when each group was last served
	spaces    sync.Map                  // of *space, by id
	stopped   chan struct{}
}

// Open prepares an empty store, or checks that this build can read a used one. It returns the default space.
func Open(ctx context.Context, config Config) (*Bus, error) {
	if config.Now == nil {
		config.Now = time.Now
	}
	config.FinestSchedule = cmp.Or(config.FinestSchedule, time.Second)
	b := &Bus{sockets: cmp.Or(config.Sockets, Sockets(noSockets{})), process: &process{
		config: config,
		policy: config.Policy,
		log:    cmp.Or(config.Log, slog.Default()),

		schemas:   newCache[scoped, *knownSchema](1000),
		announced: newCache[bodyID, *rules.Body](512), // 48 MB at most
		turns:     newCache[scoped, int64](100_000),
		limiters:  newCache[scoped, *rate.Limiter](100_000),

		stopped: make(chan struct{}),
	}}
	var err error
	b.db, err = records.Open(ctx, records.Config{
		Store: config.Store, Now: config.Now, Log: b.log, KeepClaws: config.Policy.KeepClaws, DownAfter: config.DownAfter, Moved: b.observe,
		StartAhead: config.StartAhead, Webhooks: config.Webhooks, Blobs: config.Blobs,
	})
	b.space = &space{records: b.db}
	if b.spaces.Store("", b.space); err == nil && config.Restarted {
		err = b.db.Restart(ctx)
	}
	return b, err
}

// Upgrade brings the stored data up to date. Open does so for a bus that has restarted; on AWS the sweeper does.
func (b *Bus) Upgrade(ctx context.Context) error { return b.db.Upgrade(ctx) }

// NoteRunning records that the bus runs. Its home calls it more often than Config.DownAfter, from one goroutine.
// It also syncs any write that was staged and that nobody waits for.
func (b *Bus) NoteRunning(ctx context.Context) error {
	return errors.Join(b.db.NoteRunning(ctx), b.db.Durable(ctx))
}

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // it fails only on a size under 1
	return cache
}

// HoldsSockets reports whether this process serves its own connections, and so can answer bit by bit.
func (b *Bus) HoldsSockets() bool { return b.config.HoldsSockets }

// Health answers without touching the store.
func (b *Bus) Health() protocol.Health {
	return protocol.Health{Status: "ok", Timestamp: b.db.Clock().Now.Seconds()}
}
