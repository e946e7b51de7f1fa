// Package blobfolder keeps each blob as a file in one folder.
package blobfolder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2/vfs"

	"factbus/shared/protocol"
	"factbus/shared/store"
	"factbus/shared/support/content"
)

// Folder implements store.Blobs. A blob is written in a subfolder, and moved up only when it is whole and synced.
type Folder struct{ dir, partial string }

// Open clears away the uploads that a crash cut short. No other process may be using it.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir: dir, partial: filepath.Join(dir, "partial")}
	if err := os.RemoveAll(f.partial); err != nil {
		return nil, err
	}
	return f, nil
}

// Put implements store.Blobs.
func (f *Folder) Put(_ context.Context, key string, want protocol.Digest, from io.Reader) error {
	err := f.put(key, want, from)
	if vfs.IsNoSpaceError(err) {
		return fmt.Errorf("%w: %w", store.ErrFull, err)
	}
	return err
}

func (f *Folder) put(key string, want protocol.Digest, from io.Reader) error {
	if err := os.MkdirAll(f.partial, 0o700); err != nil { // only now, so that a bus on a full disk still starts
		return err
	}
	file, err := os.CreateTemp(f.partial, key)
	if err != nil {
		return err
	}
	defer os.RemoveAll(file.Name())
	defer file.Close()

	got, err := content.Copy(&writer{folder: f, file: file, size: want.Size}, io.LimitReader(from, want.Size+1))
	if err != nil {
		return err
	}
	if got != want {
		return store.ErrMismatch
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), f.path(key)); err != nil {
		return err
	}
	return f.syncNames()
}

func (f *Folder) path(key string) string { return filepath.Join(f.dir, key) }

// Has implements store.Blobs.
func (f *Folder) Has(_ context.Context, key string) (bool, error) {
	_, err := os.Stat(f.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, f.syncNames() // the Put that moved it here may not have got that far
}

// syncNames makes the folder's entries durable, and its own.
func (f *Folder) syncNames() error {
	for _, path := range []string{f.dir, filepath.Dir(f.dir)} {
		dir, err := vfs.Default.OpenDir(path)
		if err != nil {
			return err
		}
		if err := errors.Join(dir.Sync(), dir.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Open implements store.Blobs.
func (f *Folder) Open(_ context.Context, key string) (io.ReadCloser, error) {
	file, err := os.Open(f.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, store.ErrNoBlob
	}
	return file, err
}

// Delete implements store.Blobs.
func (f *Folder) Delete(_ context.Context, key string) error {
	err := os.Remove(f.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.syncNames()
}

// RoomAfter implements store.Blobs.
func (f *Folder) RoomAfter(size int64) store.Room {
	usage, _ := vfs.Default.GetDiskUsage(filepath.Dir(f.dir)) // zero where the file system does not say
	return store.RoomOf(usage.AvailBytes-min(usage.AvailBytes, uint64(size)), usage.TotalBytes)
}
