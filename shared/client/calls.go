package client

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// answerPatience is how long a call waits for its answer on a socket.
const answerPatience = 30 * time.Second

var errNoCall = errors.New("the socket cannot take this call")

// write sends a claw's write that is safe to repeat. The first try goes by the claw's socket if it has one, and any other by HTTP.
func write[Out any](ctx context.Context, c *Claw, path string, in any) (Out, error) {
	s := c.socket.Load()
	return retry(ctx, c.client, func() (out Out, err error) {
		if first := s; first != nil {
			s = nil
			if err := first.call(ctx, path, in, &out); !errors.Is(err, errNoCall) {
				return out, err
			}
		}
		return call[Out](ctx, c.client, http.MethodPost, path, in)
	})
}

// callFrame is a protocol.Command whose body is not yet encoded.
type callFrame struct {
	Action   string `json:"action"`
	ID       int    `json:"id"`
	Path     string `json:"path"`
	OmitZero bool   `json:"omit_zero"`
	Body     any    `json:"body"`
}

func (s *socket) call(ctx context.Context, path string, in, out any) error {
	id, answered := s.calls.add()
	defer s.calls.take(id)
	text := jsonio.Encode(&callFrame{Action: protocol.Call, ID: id, Path: path, OmitZero: true, Body: in})
	if answered == nil || len(text) > protocol.MaxFrameBytes || ctx.Err() != nil || s.send(text) != nil {
		return errNoCall
	}
	timeout := time.NewTimer(answerPatience)
	defer timeout.Stop()
	select {
	case <-ctx.Done():
		return s.client.away(ctx.Err())
	case <-timeout.C:
		return errNoCall
	case answer, ok := <-answered:
		switch {
		case !ok:
			return errNoCall
		case answer.StatusCode < http.StatusBadRequest:
			return jsonio.DecodeOwn(answer.Body, out)
		}
		refused := new(refusal.Error)
		if err := jsonio.Decode(answer.Body, refused); err != nil {
			return err
		}
		return refused.After(time.Duration(answer.RetryAfterSeconds * float64(time.Second)))
	}
}

// calls are those of a socket that wait for their answers.
type calls struct {
	mu      sync.Mutex
	last    int
	waiting map[int]chan *frame // nil while the socket takes none
}

// add returns a nil channel if the socket takes no calls. The channel closes if no answer will come.
func (c *calls) add() (id int, answered chan *frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last++; c.waiting != nil {
		answered = make(chan *frame, 1)
		c.waiting[c.last] = answered
	}
	return c.last, answered
}

func (c *calls) take(id int) chan *frame {
	c.mu.Lock()
	defer c.mu.Unlock()
	answered := c.waiting[id]
	delete(c.waiting, id)
	return answered
}

// reset gives up on the calls that wait, and says whether new ones may be made.
func (c *calls) reset(open bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, answered := range c.waiting {
		close(answered)
	}
	if c.waiting = nil; open {
		c.waiting = map[int]chan *frame{}
	}
}
