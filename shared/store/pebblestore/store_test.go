package pebblestore_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	mathrand "math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"factbus/shared/store"
	"factbus/shared/store/pebblestore"
	"factbus/shared/store/storetest"
)

func open(t *testing.T, files vfs.FS, dir string) *pebblestore.Store {
	t.Helper()
	s, err := pebblestore.OpenOn(files, dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() }) // some tests make it fail
	return s
}

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, vfs.Default, t.TempDir()) })
}

func counter(t *testing.T, s store.Store) (int, store.Version) {
	records, err := s.Get(t.Context(), "counter")
	if err != nil {
		t.Error(err)
		return 0, 0
	}
	n, _ := strconv.Atoi(string(records[0].Value))
	return n, records[0].Version
}

// kill -9 leaves the kernel's cache whole. A power cut keeps what was synced, and any part of the rest.
func TestAPowerCutLosesNothingThatWasAcknowledgedOrShown(t *testing.T) {
	files := vfs.NewCrashableMem()
	slowSync := errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpFileSyncData || op.Kind == errorfs.OpFileSync {
			time.Sleep(time.Millisecond)
		}
		return nil
	})
	s := open(t, errorfs.Wrap(files, slowSync), "")
	var promised atomic.Int64
	var stop atomic.Bool
	var clients sync.WaitGroup
	for i := range 4 {
		clients.Go(func() {
			for !stop.Load() {
				n, version := counter(t, s)
				var writes []store.Write
				if i > 0 { // the first only reads
					n++
					writes = []store.Write{{Key: "counter", Expect: version, Value: []byte(strconv.Itoa(n))}}
				}
				if s.Commit(t.Context(), writes...) == nil {
					promised.Store(int64(n))
				}
			}
		})
	}
	defer clients.Wait()
	defer stop.Store(true)
	random := mathrand.New(mathrand.NewPCG(1, 1))
	for cuts := 0; cuts < 25; {
		want := int(promised.Load())
		after := open(t, files.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: cuts % 3 * 40, RNG: random}), "")
		if got, _ := counter(t, after); got < want {
			t.Fatalf("after a power cut the counter is %d, and a client had been told %d", got, want)
		}
		if err := after.Close(); err != nil {
			t.Fatal(err)
		}
		cuts += min(want, 1)
	}
}

func TestAFailedWriteIsNeverAcknowledged(t *testing.T) {
	files := vfs.NewCrashableMem()
	var full atomic.Bool
	s := open(t, errorfs.Wrap(files, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if full.Load() && op.Kind.ReadOrWrite() == errorfs.OpIsWrite {
			return syscall.ENOSPC
		}
		return nil
	})), "")
	if err := s.Commit(t.Context(), store.Write{Key: "counter", Value: []byte("1")}); err != nil {
		t.Fatal(err)
	}
	full.Store(true)
	_, version := counter(t, s)
	err := s.Commit(t.Context(), store.Write{Key: "counter", Expect: version, Value: []byte("2")})
	if err == nil || !strings.Contains(err.Error(), "is full") {
		t.Errorf("a commit to a full disk gave %v", err)
	}
	if _, err := s.Get(t.Context(), "counter"); err == nil {
		t.Error("the store still shows what it could not write")
	}
	if got, _ := counter(t, open(t, files.CrashClone(vfs.CrashCloneCfg{}), "")); got != 1 {
		t.Errorf("after a restart the counter is %d, want 1", got)
	}
}

func TestTalliesOutliveARestart(t *testing.T) {
	dir := t.TempDir()
	s := open(t, vfs.Default, dir)
	tallied := func(key store.Key, tally string) store.Write {
		return store.Write{Key: key, Value: []byte("x"), Tally: tally}
	}
	err := errors.Join(
		s.Commit(t.Context(), tallied("a", "red"), tallied("b", "red"), tallied("c", "blue")),
		s.Commit(t.Context(), store.Write{Key: "a", Expect: store.AnyVersion}),
		s.Close(),
	)
	if got, want := open(t, vfs.Default, dir).Tallies(""), map[string]int{"red": 1, "blue": 1}; err != nil || !maps.Equal(got, want) {
		t.Errorf("the tallies are %v, %v; want %v", got, err, want)
	}
}

func TestSpaceComesBack(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	tableBytes := func() (size int64) {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // files come and go meanwhile
			if info, statErr := entry.Info(); err == nil && statErr == nil && filepath.Ext(path) != ".log" {
				size += info.Size()
			}
			return nil
		})
		return size
	}
	s := open(t, vfs.Default, dir)
	var puts, deletes []store.Write
	for i := range store.MaxWrites {
		value := make([]byte, 100<<10)
		rand.Read(value)
		puts = append(puts, store.Write{Key: store.Key(fmt.Sprint(i)), Value: value})
		deletes = append(deletes, store.Write{Key: puts[i].Key, Expect: store.AnyVersion})
	}
	if err := errors.Join(s.Commit(t.Context(), puts...), s.Close()); err != nil {
		t.Fatal(err)
	}
	s = open(t, vfs.Default, dir)
	full := tableBytes()
	if err := s.Commit(t.Context(), deletes...); err != nil || full < 9<<20 {
		t.Fatalf("the folder held %d bytes, and the delete gave %v", full, err)
	}
	for deadline := time.Now().Add(time.Minute); tableBytes() > full/10; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the folder still holds %d of %d bytes", tableBytes(), full)
		}
	}
}
