// Package pebblestore is the embedded store. Commits are checked against versions in memory,
// gathered into groups, and each group is synced once, so no lock is held across a sync.
package pebblestore

import (
	"fmt"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"

	"factbus/shared/store"
)

const (
	cacheSize       = 128 << 20 // the two memtables come out of it
	largestMemtable = 32 << 20
)

var errClosed = fmt.Errorf("pebblestore: closed: %w", store.ErrUnavailable)

// Store implements store.Store and store.Tallier.
type Store struct {
	db   *pebble.DB
	dir  string
	disk *disk

	prefixCache prefixCache

	// inUse is held to read db, and taken whole to close it.
	inUse  sync.RWMutex
	closed bool

	mu      sync.Mutex
	recent  cache
	tallies tallies
	filling *group // the next to be synced
	newest  *group // the last that holds a write
	feeds   []*feed

	wanted     chan struct{} // somebody waits for the group that is filling
	stopping   chan struct{}
	background sync.WaitGroup

	failOnce sync.Once
	failed   chan struct{}
	failure  error
}

// Open opens the store in a folder, which it makes if need be.
func Open(dir string) (*Store, error) { return OpenOn(vfs.Default, dir) }

// Exists reports whether a folder holds a store.
func Exists(dir string) bool {
	found, err := pebble.Peek(dir, vfs.Default)
	return err == nil && found.Exists
}

// OpenOn is Open on another file system, such as one in memory.
func OpenOn(files vfs.FS, dir string) (*Store, error) {
	s := &Store{
		dir:      dir,
		disk:     &disk{files: files, dir: dir},
		wanted:   make(chan struct{}, 1),
		stopping: make(chan struct{}),
		failed:   make(chan struct{}),
	}
	opened := make(chan struct{})
	go s.guard(func() {
		if err := s.open(files); err != nil {
			s.fail(err)
			return
		}
		close(opened)
	})
	select {
	case <-s.failed:
		return nil, s.failure
	case <-opened:
	}
	s.background.Go(func() { s.guard(s.syncGroups) })
	s.background.Go(func() { s.guard(s.reclaimSpace) })
	return s, nil
}

func (s *Store) open(files vfs.FS) error {
	if err := files.MkdirAll(s.dir, 0o700); err != nil { // it holds payloads and the signing secret
		return err
	}
	options := &pebble.Options{
		FS:                    paddedLogs{files},
		CacheSize:             cacheSize,
		MemTableSize:          s.disk.memtableSize(),
		FormatMajorVersion:    pebble.FormatValueSeparation,
		L0CompactionThreshold: 10, // reads are mostly of recent records, which are in memory, so rewrite less often
		L0StopWritesThreshold: 100,
		Logger:                logger{s},
		// By default Pebble would end in Fatalf, and the read that met the damage would never return.
		EventListener: &pebble.EventListener{DataCorruption: func(found pebble.DataCorruptionInfo) { s.fail(found.Details) }},
	}
	options.Levels[0].FilterPolicy = bloom.FilterPolicy(10) // every publish looks up ids that are absent
	options.Experimental.SpanPolicyFunc = splitByKind
	options.Levels[0].BlockSize = 16 << 10
	options.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionFastest })
	var err error
	if s.db, err = pebble.Open(s.dir, options); err != nil {
		return err
	}
	s.tallies, err = readTallies(s.db)
	return err
}

// Traits implements store.Store.
func (*Store) Traits() store.Traits { return store.Traits{OptionalIndexes: true} }

// Failed closes when a write to the disk has failed, or a read has met damage. Nothing more is then acknowledged, and Close says why.
func (s *Store) Failed() <-chan struct{} { return s.failed }

// Close finishes the commits under way and releases the folder.
func (s *Store) Close() error {
	done := make(chan error, 1)
	go s.guard(func() { done <- s.close() })
	select {
	case <-s.failed: // Pebble cannot be closed after a fatal error
	case err := <-done:
		s.failOnce.Do(func() { s.failure = err })
	}
	return s.failure
}

func (s *Store) close() error {
	s.inUse.Lock()
	defer s.inUse.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	close(s.stopping)
	s.background.Wait()
	return s.db.Close()
}

// use keeps the store open until the caller calls s.inUse.RUnlock.
func (s *Store) use() error {
	select {
	case <-s.failed:
		return s.failure
	default:
	}
	if s.inUse.RLock(); s.closed {
		s.inUse.RUnlock()
		return errClosed
	}
	return nil
}
