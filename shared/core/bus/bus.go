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
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Config says how a bus is put together. Store and Policy are required.
type Config struct {
	Store   store.Store
	Policy  rules.Policy
	Sockets Sockets // nil for a process that serves none and counts none

	// Keyless lets requests in without a key for as long as the bus has none. Only a loopback address may set it.
	Keyless bool
	// Restarted says that the bus was down until now, which a function on AWS never is.
	Restarted bool
	// DownAfter is how long may pass between two calls of NoteRunning before the bus counts as down.
	DownAfter time.Duration
	// SeenEvery is how often a claw's signs of life are written down, and so how late it may be found offline.
	SeenEvery time.Duration
	// PollEvery is how often a waiting request looks again. Zero suits a process that
	// follows a feed without lag, since the feed then wakes it.
	PollEvery time.Duration

	Meter Meter // nil for a process that keeps no counters

	Now func() time.Time // time.Now if nil
	Log *slog.Logger     // slog.Default() if nil
}

// Bus is safe for concurrent use. It starts no goroutine that outlives a call.
type Bus struct {
	*process
	store   store.Store
	sockets Sockets
}

// WithSockets returns the bus with another view of the same sockets.
func (b *Bus) WithSockets(view Sockets) *Bus { return &Bus{b.process, b.store, view} }

// process is what all the views of a bus share.
type process struct {
	config Config
	policy rules.Policy
	log    *slog.Logger

	secret   []byte
	uptime   atomic.Pointer[notedUptime] // nil in a process that does not call NoteRunning
	sequence atomic.Int64

	knownQueues *lru.Cache[string, rules.Queue] // by queue; neither these nor schemas ever change
	schemas     *lru.Cache[store.Key, *knownSchema]

	limiters  *lru.Cache[string, *rate.Limiter]
	offerers  *lru.Cache[string, string] // a claw that was seen to offer a capability
	announced *lru.Cache[bodyID, *rules.Body]
	queueList atomic.Pointer[queueList]
	waiters   waiters
	damageLog rate.Sometimes
	offered   atomic.Int64 // when the sweeper last made offers
}

// Open prepares an empty store, or checks that this build can read a used one.
func Open(ctx context.Context, config Config) (*Bus, error) {
	if config.Now == nil {
		config.Now = time.Now
	}
	b := &Bus{store: config.Store, sockets: cmp.Or(config.Sockets, Sockets(noSockets{})), process: &process{
		config:      config,
		policy:      config.Policy,
		log:         cmp.Or(config.Log, slog.Default()),
		knownQueues: newCache[string, rules.Queue](50_000),
		schemas:     newCache[store.Key, *knownSchema](1000),
		announced:   newCache[bodyID, *rules.Body](512), // 48 MB at most
		limiters:    newCache[string, *rate.Limiter](100_000),
		offerers:    newCache[string, string](1000),
		damageLog:   rate.Sometimes{First: 10, Interval: time.Minute},
		waiters:     waiters{byFact: map[string]map[*waiter]struct{}{}, stopped: make(chan struct{})},
	}}
	if err := b.openFormat(ctx); err != nil {
		return nil, err
	}
	if config.Restarted {
		return b, b.restart(ctx)
	}
	return b, nil
}

func (b *Bus) restart(ctx context.Context) error {
	if err := b.resumeSequence(ctx); err != nil {
		return err
	}
	if err := b.Upgrade(ctx); err != nil {
		return err
	}
	err := b.saveUptime(ctx, rules.Uptime.Restarted)
	if errors.Is(err, store.ErrFull) { // reads can be served meanwhile, and the outage goes on until there is room
		return nil
	}
	return err
}

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // it fails only on a size under 1
	return cache
}

// nextSequence is the time in microseconds, pushed on where needed to rise. It needs no counter that every publish would touch.
func (b *Bus) nextSequence(now rules.Time) int64 {
	for {
		last := b.sequence.Load()
		if next := max(last+1, int64(now)); b.sequence.CompareAndSwap(last, next) {
			return next
		}
	}
}

// resumeSequence keeps the numbers rising even if the clock was set back while the bus was down.
func (b *Bus) resumeSequence(ctx context.Context) error {
	newest, err := b.store.Scan(ctx, store.Range{Index: store.Log, Partition: allFacts, Descending: true}, 1)
	if len(newest) > 0 {
		b.sequence.Store(numberOf(newest[0].Sort))
	}
	return err
}
