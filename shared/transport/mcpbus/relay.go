package mcpbus

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"factbus/shared/protocol"
	"factbus/shared/transport/jsonrpc"
)

const (
	callsAtOnce = 100
	lastAnswers = 2 * time.Second // how long calls may go on once the host has left
)

// Relay serves the tools to a host that speaks only stdio, by passing each call to a bus's /mcp/{name}.
// It answers all else itself, so a host can start before its bus does.
type Relay struct {
	BusURL, Key string
	Claw        protocol.ConnectRequest
}

// Check reaches the bus once, which also registers the claw.
func (r Relay) Check(ctx context.Context) error {
	_, err := post[struct{}](remote{Relay: r, ctx: ctx}, protocol.JSON("0"), "ping", struct{}{})
	return err
}

// Serve answers each line of in, until that or ctx ends.
func (r Relay) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	requests, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	host, leave := context.WithCancelCause(ctx)
	lines := make(chan []byte)
	go func() { leave(readLines(host, in, lines)) }()

	var writing sync.Mutex
	write := func(message []byte) error {
		writing.Lock()
		defer writing.Unlock()
		_, err := out.Write(append(bytes.TrimSpace(message), '\n'))
		return err
	}
	e := exchange{
		backend: remote{Relay: r, ctx: requests, host: host, session: rand.Text()},
		notify:  func(message []byte) { _ = write(message) }, // the answer would fail too
	}
	var calls errgroup.Group
	calls.SetLimit(callsAtOnce)
	for host.Err() == nil {
		select {
		case <-host.Done():
		case line := <-lines:
			calls.Go(func() (err error) {
				if answer := e.answerLine(requests, line); answer != nil {
					err = write(answer)
				}
				return err
			})
		}
	}
	defer time.AfterFunc(lastAnswers, abort).Stop()
	if err := calls.Wait(); err != nil || ctx.Err() != nil || errors.Is(context.Cause(host), io.EOF) {
		return err
	}
	return context.Cause(host)
}

func (e exchange) answerLine(ctx context.Context, line []byte) []byte {
	switch {
	case len(line) > protocol.MaxMessageBytes:
		return jsonrpc.Request{}.Refusal(jsonrpc.Errorf(jsonrpc.InvalidRequest, "the line is over the limit of 8 MiB; upload the data with `factbus publish --file`, and pass on its uri"))
	case len(bytes.TrimSpace(line)) == 0:
		return nil
	}
	return e.answer(ctx, line).body
}

// readLines keeps, of a line that is too long, only enough to show that it is.
func readLines(ctx context.Context, in io.Reader, lines chan<- []byte) error {
	reader := bufio.NewReaderSize(in, protocol.MaxMessageBytes+1)
	for {
		line, err := reader.ReadSlice('\n')
		select {
		case lines <- bytes.Clone(line):
		case <-ctx.Done():
			return ctx.Err()
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		if err != nil {
			return err
		}
	}
}
