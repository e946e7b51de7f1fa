package rest

import (
	"context"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"factbus/shared/protocol"
)

const (
	// A client must send or take each step of a body within longestStep. A body of one step needs no share of the budget.
	step        = 64 << 10
	longestStep = 15 * time.Second

	// A file is never in memory whole, so it needs no share either.
	bulkStep        = 1 << 20
	longestBulkStep = time.Minute
)

// A transfer is a request's body and its answer, held to a pace and to the budget.
// On Lambda both are in memory already, and the deadlines do nothing.
type transfer struct {
	http.ResponseWriter
	ctx        context.Context
	connection *http.ResponseController
	budget     *budget
	share      int

	body     io.ReadCloser
	bodySize int // that it may reach
	received int
	stepEnd  int
	finished bool // the body has been read to its end
	bulk     bool // the body is a file

	reading, writing atomic.Bool
}

// begin also returns a copy of the request, which reads its body through the transfer.
func (b *budget) begin(w http.ResponseWriter, r *http.Request) (*transfer, *http.Request) {
	r = new(*r)
	t := &transfer{ResponseWriter: w, ctx: r.Context(), connection: http.NewResponseController(w), budget: b, body: r.Body}
	if t.finished = r.ContentLength == 0; !t.finished {
		t.bodySize, r.Body = protocol.MaxMessageBytes, t
		if r.ContentLength > 0 {
			t.bodySize = int(min(r.ContentLength, protocol.MaxMessageBytes))
		}
	}
	return t, r
}

// reserve waits until the budget has room for so many bytes.
func (t *transfer) reserve(size int) error {
	t.share = size
	return t.budget.await(t.ctx, t, size)
}

func (t *transfer) Read(into []byte) (int, error) {
	if t.finished {
		return 0, io.EOF
	}
	if t.received == t.stepEnd {
		if err := t.nextStep(); err != nil {
			return 0, err
		}
	}
	t.reading.Store(true)
	defer t.reading.Store(false)
	n, err := t.body.Read(into[:min(len(into), t.stepEnd-t.received)])
	t.received, t.finished = t.received+n, err == io.EOF
	return n, err
}

func (t *transfer) nextStep() error {
	size, longest := step, longestStep
	switch {
	case t.bulk:
		size, longest = bulkStep, longestBulkStep
	case t.share > 0:
		t.budget.hold(t, t.share)
	case t.received > 0:
		if err := t.reserve(t.bodySize); err != nil {
			return err
		}
	}
	t.stepEnd = t.received + size
	_ = t.connection.SetReadDeadline(time.Now().Add(longest)) // net/http lifts it at the body's end
	return nil
}

func (t *transfer) Close() error { return t.body.Close() }

func (t *transfer) WriteHeader(status int) {
	if !t.finished && t.stepEnd == 0 { // net/http reads what is left of a short body before it answers
		_ = t.connection.SetReadDeadline(time.Now().Add(patience))
	}
	t.ResponseWriter.WriteHeader(status)
}

func (t *transfer) Write(data []byte) (written int, err error) {
	t.writing.Store(true)
	defer t.writing.Store(false)
	for part := range slices.Chunk(data, step) {
		if len(data) > step || t.share > 0 {
			t.share = len(data)
			t.budget.hold(t, t.share)
		}
		_ = t.connection.SetWriteDeadline(time.Now().Add(longestStep))
		n, err := t.ResponseWriter.Write(part)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// Flush and Unwrap let a handler stream, or take over the connection.
func (t *transfer) Flush()                      { _ = t.connection.Flush() }
func (t *transfer) Unwrap() http.ResponseWriter { return t.ResponseWriter }

// cutOff fails the read or the write that the transfer is stuck in, if any.
func (t *transfer) cutOff() {
	if t.reading.Load() {
		_ = t.connection.SetReadDeadline(time.Now())
	}
	if t.writing.Load() {
		_ = t.connection.SetWriteDeadline(time.Now())
	}
}

func (t *transfer) end() {
	if t.share > 0 {
		t.budget.hold(t, 0)
	}
}
