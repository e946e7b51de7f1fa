package client

import (
	"context"
	"errors"
	"time"

	"github.com/coder/websocket"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
	"factbus/shared/support/wsread"
)

const (
	heartbeatEvery = 30 * time.Second
	// longestSilence outlasts two heartbeats, and yet leaves time to reconnect before the bus takes the claw for offline.
	longestSilence = 75 * time.Second
	dialPatience   = 20 * time.Second
)

// frame is anything that comes on a socket: an event, a reply, a call's answer, a refusal, or a gateway's complaint.
type frame struct {
	protocol.Event

	Status     string `json:"status"`
	TakesCalls bool   `json:"takes_calls"`

	AnswerTo          int           `json:"answer_to"`
	StatusCode        int           `json:"status_code"`
	RetryAfterSeconds float64       `json:"retry_after_seconds"`
	Body              protocol.JSON `json:"body"`

	Error string       `json:"error"`
	Code  refusal.Code `json:"code"`

	Complaint string `json:"message"`
}

// socket is one subscribed connection.
type socket struct {
	conn    *websocket.Conn
	client  *Client
	silence *time.Timer
	early   []protocol.Event // on AWS an event can overtake the answer to the subscribe

	takesCalls bool
	calls      calls
}

// dial opens a socket, and returns once the bus has replied to its first command.
func (c *Client) dial(ctx context.Context, claw string, first protocol.Command) (*socket, error) {
	ctx, cancel := context.WithTimeout(ctx, dialPatience)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, c.base+"/ws/"+claw, &websocket.DialOptions{HTTPClient: c.HTTP, HTTPHeader: c.header()})
	switch {
	case err != nil && response != nil:
		return nil, c.refusalIn(response)
	case err != nil:
		return nil, c.away(err)
	}
	conn.SetReadLimit(2 * protocol.MaxPayloadBytes)
	s := &socket{conn: conn, client: c}
	s.silence = time.AfterFunc(longestSilence, s.close)
	defer context.AfterFunc(ctx, s.close)()
	for err = s.send(jsonio.Encode(first)); err == nil; {
		var f *frame
		switch f, err = s.read(); {
		case f.Status != "":
			s.takesCalls = f.TakesCalls
			s.calls.reset(s.takesCalls)
			return s, nil
		case f.Type != "":
			s.early = append(s.early, f.Event)
		case f.Complaint != "":
			err = c.away(errors.New("a gateway before it said: " + f.Complaint))
		}
	}
	s.close()
	return nil, err
}

// send takes no context, since one that ended during a write would close the socket for all its users.
func (s *socket) send(text []byte) error {
	if err := s.conn.Write(context.Background(), websocket.MessageText, text); err != nil {
		return s.client.away(err)
	}
	return nil
}

func (s *socket) read() (*frame, error) {
	f := new(frame)
	s.silence.Reset(longestSilence)
	var err error
	lost := wsread.Next(s.conn, func(text []byte) { err = jsonio.DecodeOwn(text, f) })
	if s.silence.Stop(); lost != nil {
		return f, s.client.away(lost)
	}
	if err == nil && f.Code != "" {
		err = refusal.New(f.Code, "%s", f.Error)
	}
	return f, err
}

// relay passes on events and answers until the connection fails. Heartbeats go on even while nobody takes the events.
func (s *socket) relay(ctx context.Context, events chan<- protocol.Event) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer s.calls.reset(false)
	context.AfterFunc(ctx, s.close)
	go s.beat(ctx)
	for _, event := range s.early {
		s.pass(ctx, event, events)
	}
	for {
		switch f, err := s.read(); {
		case err != nil:
			return err
		case f.Type != "":
			s.pass(ctx, f.Event, events)
		case f.Complaint != "": // it does not say which frame it dropped
			s.calls.reset(s.takesCalls)
		case f.AnswerTo != 0:
			if answered := s.calls.take(f.AnswerTo); answered != nil {
				answered <- f
			}
		}
	}
}

// pass waits if the program has fallen behind. No answer is read meanwhile, so after a moment calls go by HTTP.
func (s *socket) pass(ctx context.Context, event protocol.Event, events chan<- protocol.Event) {
	if len(events) == cap(events) {
		select {
		case events <- event:
			return
		case <-time.After(50 * time.Millisecond): // a burst fills it even for a program that keeps up
		}
		s.calls.reset(false)
		defer s.calls.reset(s.takesCalls)
	}
	select {
	case events <- event:
	case <-ctx.Done():
	}
}

func (s *socket) beat(ctx context.Context) {
	for beat := time.Tick(heartbeatEvery); ; {
		select {
		case <-beat:
			_ = s.send(jsonio.Encode(protocol.Command{Action: protocol.Heartbeat})) // the reader notices a broken connection
		case <-ctx.Done():
			return
		}
	}
}

func (s *socket) close() { _ = s.conn.CloseNow() }
