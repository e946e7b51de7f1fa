package pebblestore

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"runtime"
	"strings"
	"syscall"

	"github.com/cockroachdb/pebble/v2"

	"factbus/shared/store"
)

// fail stops the store for good. After a failed sync nobody knows what the disk holds, and only a restart finds out.
func (s *Store) fail(cause error) {
	s.failOnce.Do(func() {
		s.failure = explain(s.dir, cause)
		if !pebble.IsCorruptionError(cause) { // a restart may mend anything else
			s.failure = passing{s.failure}
		}
		close(s.failed)
	})
}

// passing marks a failure as store.ErrUnavailable, and keeps its words.
type passing struct{ error }

func (p passing) Unwrap() []error { return []error{p.error, store.ErrUnavailable} }

func explain(dir string, cause error) error {
	const sharingViolation = syscall.Errno(32) // on Windows
	switch {
	case pebble.IsCorruptionError(cause):
		return fmt.Errorf("the data folder %s is damaged; import a backup into a new one: %w", dir, cause)
	case errors.Is(cause, syscall.ENOSPC), errors.Is(cause, syscall.EDQUOT), strings.Contains(cause.Error(), syscall.ENOSPC.Error()):
		return fmt.Errorf("the disk of the data folder %s is full; free some space and start again, and all that was acknowledged will be there: %w", dir, cause)
	case errors.Is(cause, syscall.EAGAIN), runtime.GOOS == "windows" && errors.Is(cause, sharingViolation):
		return fmt.Errorf("the data folder %s is locked by another factbus; stop that one, or choose another folder with --data", dir)
	case errors.Is(cause, fs.ErrPermission):
		return fmt.Errorf("the data folder %s may not be written by this user; choose another with --data: %w", dir, cause)
	}
	return fmt.Errorf("the data folder %s cannot be used: %w", dir, cause)
}

// guard turns a panic, which is how Pebble reports some failed writes, into the store's failure.
func (s *Store) guard(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			s.fail(fmt.Errorf("%v", cause))
		}
	}()
	work()
}

// logger receives Pebble's messages.
type logger struct{ *Store }

func (logger) Infof(string, ...any) {}

func (logger) Errorf(format string, args ...any) {
	slog.Error("pebble: " + fmt.Sprintf(format, args...))
}

// Fatalf must not return to Pebble.
func (l logger) Fatalf(format string, args ...any) {
	l.fail(fmt.Errorf(format, args...))
	select {}
}
