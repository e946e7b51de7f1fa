package store

import (
	"context"
	"errors"
	"fmt"
	"io"

	"factbus/shared/protocol"
)

// Blobs keeps the bytes of files, in a folder or in S3. Package storetest holds both to this contract.
// A key is letters and digits, and is only ever given the same bytes.
type Blobs interface {
	// Put stores the bytes, and they are durable when it returns. Unless they match the digest it stores nothing, and returns ErrMismatch.
	Put(ctx context.Context, key string, want protocol.Digest, from io.Reader) error

	// Has reports whether a Put, or an upload by URL, has ended well.
	Has(ctx context.Context, key string) (bool, error)

	// Open returns ErrNoBlob if there is none. Unless the store is a Presigner, the reader can seek.
	Open(ctx context.Context, key string) (io.ReadCloser, error)

	// Delete also succeeds if the blob is gone.
	Delete(ctx context.Context, key string) error

	// RoomAfter says how near to being full the store would be with so many more bytes.
	RoomAfter(size int64) Room
}

// Presigner is a Blobs that clients reach by URLs that soon expire, since no Lambda can carry a file.
type Presigner interface {
	// UploadURL takes a PUT with these headers, and only of the bytes that match the digest.
	UploadURL(ctx context.Context, key string, want protocol.Digest) (url string, headers map[string]string, err error)

	// DownloadURL answers a GET with the blob as protocol.BinaryType, under this Content-Disposition.
	DownloadURL(ctx context.Context, key, disposition string) (string, error)
}

// The errors of Blobs, besides ErrFull and ErrUnavailable.
var (
	ErrNoBlob   = errors.New("store: there is no such blob")
	ErrRemoved  = fmt.Errorf("%w: it went with its facts, after these records were copied", ErrNoBlob)
	ErrMismatch = errors.New("store: the bytes do not have the size and hash that were stated")
)

// RoomOf judges a disk by its free and total bytes. A total of zero means that the file system does not say.
func RoomOf(free, total uint64) Room {
	const largestReserve = 256 << 20
	switch reserve := min(largestReserve, total/4); {
	case free < reserve/2:
		return Scarce
	case free < reserve:
		return Low
	}
	return Ample
}
