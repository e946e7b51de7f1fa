package blobbucket

import (
	"errors"
	"io"
	"sync/atomic"

	"factbus/shared/store"
)

// exactly fails a stream that is not of its size. It holds back the last bytes of one that is too long, so that S3 keeps none.
type exactly struct {
	from    io.Reader
	left    int64
	failure atomic.Pointer[error] // the HTTP client reads in a goroutine of its own
}

func (e *exactly) Read(into []byte) (int, error) {
	n, err := e.from.Read(into[:min(int64(len(into)), e.left)])
	if e.left -= int64(n); e.left == 0 && err == nil {
		if _, err = io.ReadFull(e.from, make([]byte, 1)); err == nil {
			err = store.ErrMismatch
		}
	}
	if errors.Is(err, io.EOF) && e.left > 0 {
		err = store.ErrMismatch
	}
	if err != nil && !errors.Is(err, io.EOF) {
		e.failure.Store(&err)
		return 0, err
	}
	return n, err
}
