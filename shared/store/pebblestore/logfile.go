package pebblestore

import (
	"path/filepath"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// zeroes is long enough that under 1% of small commits wait for its write.
var zeroes [1 << 20]byte

// paddedLogs writes zeroes ahead of each new write-ahead log. A sync of a file that has grown must also write
// its size, and takes half as long again. Pebble reuses old logs for that reason, but has none for its first 50 MB.
type paddedLogs struct{ vfs.FS }

func (p paddedLogs) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := p.FS.Create(name, category)
	if err != nil || filepath.Ext(name) != ".log" {
		return file, err
	}
	return &paddedLog{File: file}, nil
}

type paddedLog struct {
	vfs.File
	written, padded int64
}

func (l *paddedLog) Write(data []byte) (int, error) {
	n, err := l.File.Write(data)
	if l.written += int64(n); err == nil && l.written > l.padded {
		l.padded = l.written + int64(len(zeroes))
		_, err = l.WriteAt(zeroes[:], l.written)
	}
	return n, err
}
