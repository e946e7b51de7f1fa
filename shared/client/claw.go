package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"

	"factbus/shared/jsonio"
	"factbus/shared/protocol"
)

// Claw is a registered agent.
type Claw struct {
	protocol.Credentials
	Name   string
	client *Client
}

// Connect registers a claw.
func (c *Client) Connect(ctx context.Context, r protocol.ConnectRequest) (*Claw, error) {
	connection, err := call[protocol.Connection](ctx, c, http.MethodPost, "/claws/connect", r)
	return &Claw{Credentials: protocol.Credentials{ClawID: connection.ClawID, Token: connection.Token}, Name: r.Name, client: c}, err
}

// Publish publishes a fact.
func (c *Claw) Publish(ctx context.Context, d protocol.Draft) (*protocol.Fact, error) {
	return call[*protocol.Fact](ctx, c.client, http.MethodPost, "/facts", protocol.PublishRequest{Draft: d, SourceClawID: c.ClawID, Token: c.Token})
}

// Claim takes a fact.
func (c *Claw) Claim(ctx context.Context, id string) (protocol.Receipt, error) {
	return c.act(ctx, id, "claim", c.Credentials)
}

// Resolve finishes a fact, with results.
func (c *Claw) Resolve(ctx context.Context, id string, results ...protocol.Draft) (protocol.Receipt, error) {
	return c.act(ctx, id, "resolve", protocol.ResolveRequest{Hold: protocol.Hold{Credentials: c.Credentials}, Results: results})
}

// Corroborate vouches for a fact.
func (c *Claw) Corroborate(ctx context.Context, id string) (protocol.Receipt, error) {
	return c.act(ctx, id, "corroborate", c.Credentials)
}

// Contradict disputes a fact.
func (c *Claw) Contradict(ctx context.Context, id string) (protocol.Receipt, error) {
	return c.act(ctx, id, "contradict", c.Credentials)
}

func (c *Claw) act(ctx context.Context, id, verb string, body any) (protocol.Receipt, error) {
	return call[protocol.Receipt](ctx, c.client, http.MethodPost, "/facts/"+url.PathEscape(id)+"/"+verb, body)
}

// Events is a claw's socket.
type Events struct{ conn *websocket.Conn }

// Subscribe opens the claw's socket with the filter that it connected with.
func (c *Claw) Subscribe(ctx context.Context) (*Events, error) {
	address := "ws" + strings.TrimPrefix(c.client.base, "http") + "/ws/" + c.ClawID
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPHeader: c.client.header()})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(2 * protocol.MaxPayloadBytes)
	if err := conn.Write(ctx, websocket.MessageText, jsonio.Encode(protocol.Command{Action: protocol.Subscribe})); err != nil {
		return nil, err
	}
	_, _, err = conn.Read(ctx)
	return &Events{conn}, err
}

// Next waits for an event.
func (e *Events) Next(ctx context.Context) (event protocol.Event, err error) {
	_, frame, err := e.conn.Read(ctx)
	if err == nil {
		err = jsonio.Decode(frame, &event)
	}
	return event, err
}

// Close ends the socket.
func (e *Events) Close() error { return e.conn.CloseNow() }
