package blobbucket

import (
	"context"
	"errors"
	"io"

	"factbus/shared/store"
)

// Borrowed is a bucket as a copy of its table sees it, such as one restored to an earlier time. Only the original knows which blobs are needed.
type Borrowed struct{ *Bucket }

// Delete leaves the blob.
func (Borrowed) Delete(context.Context, string) error { return nil }

// Open takes a missing blob for one that the original has removed.
func (b Borrowed) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	data, err := b.Bucket.Open(ctx, key)
	if errors.Is(err, store.ErrNoBlob) {
		return nil, store.ErrRemoved
	}
	return data, err
}
