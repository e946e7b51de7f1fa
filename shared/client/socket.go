package client

import (
	"context"
	"time"

	"github.com/coder/websocket"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

const (
	heartbeatEvery = 30 * time.Second
	// longestSilence outlasts two heartbeats, and yet leaves time to reconnect before the bus takes the claw for offline.
	longestSilence = 75 * time.Second
	dialPatience   = 20 * time.Second
)

// frame is anything that the bus sends: an event, a reply or a refusal.
type frame struct {
	protocol.Event
	Status string       `json:"status"`
	Error  string       `json:"error"`
	Code   refusal.Code `json:"code"`
}

// socket is one subscribed connection.
type socket struct {
	conn   *websocket.Conn
	client *Client
	early  []protocol.Event // on AWS an event can overtake the answer to the subscribe
}

// subscription is what a socket is opened for.
type subscription struct {
	client *Client
	claw   string
	filter *protocol.Filter // nil for the claw's own
}

func (c subscription) dial(ctx context.Context) (*socket, error) {
	ctx, cancel := context.WithTimeout(ctx, dialPatience)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, c.client.base+"/ws/"+c.claw, &websocket.DialOptions{HTTPClient: c.client.http, HTTPHeader: c.client.header()})
	switch {
	case err != nil && response != nil:
		return nil, c.client.refusalIn(response)
	case err != nil:
		return nil, c.client.away(err)
	}
	conn.SetReadLimit(2 * protocol.MaxPayloadBytes)
	s := &socket{conn: conn, client: c.client}
	for err = s.send(ctx, protocol.Command{Action: protocol.Subscribe, Filter: c.filter}); err == nil; {
		var f frame
		if f, err = s.read(ctx); f.Status != "" {
			return s, nil
		}
		if f.Type != "" {
			s.early = append(s.early, f.Event)
		}
	}
	s.close()
	return nil, err
}

func (s *socket) send(ctx context.Context, command protocol.Command) error {
	if err := s.conn.Write(ctx, websocket.MessageText, jsonio.Encode(command)); err != nil {
		return s.client.away(err)
	}
	return nil
}

func (s *socket) read(ctx context.Context) (f frame, err error) {
	ctx, cancel := context.WithTimeout(ctx, longestSilence)
	defer cancel()
	_, text, err := s.conn.Read(ctx)
	if err != nil {
		return f, s.client.away(err)
	}
	if err = jsonio.Decode(text, &f); err == nil && f.Code != "" {
		err = refusal.New(f.Code, "%s", f.Error)
	}
	return f, err
}

// relay passes on events until the connection fails. Heartbeats go on even while nobody takes the events.
func (s *socket) relay(ctx context.Context, events chan<- protocol.Event) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer s.close()
	go s.beat(ctx)
	for pending := s.early; ; {
		for _, event := range pending {
			select {
			case events <- event:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		f, err := s.read(ctx)
		if err != nil {
			return err
		}
		if pending = nil; f.Type != "" {
			pending = []protocol.Event{f.Event}
		}
	}
}

func (s *socket) beat(ctx context.Context) {
	for beat := time.Tick(heartbeatEvery); ; {
		select {
		case <-beat:
			_ = s.send(ctx, protocol.Command{Action: protocol.Heartbeat}) // the reader notices a broken connection
		case <-ctx.Done():
			return
		}
	}
}

func (s *socket) close() { _ = s.conn.CloseNow() }
