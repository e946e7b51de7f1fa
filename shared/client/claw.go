package client

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Claw is a registered agent. It is safe for concurrent use.
type Claw struct {
	protocol.Credentials
	Name string
	// Isolated says that the claw was isolated as it connected, since an earlier one like it was.
	Isolated bool

	client    *Client
	lastStamp atomic.Int64
	socket    atomic.Pointer[socket] // its newest, which carries its writes
}

// OwnFactsOnly is the filter of a claw that only publishes. Any claw hears of its own facts and their results.
func OwnFactsOnly() protocol.Filter { return protocol.OwnFactsOnly() }

// Connect registers a claw. If an answer is lost, the retry leaves a spare claw, which holds nothing and in time retires.
func (c *Client) Connect(ctx context.Context, r protocol.ConnectRequest) (*Claw, error) {
	connection, err := callWithRetry[protocol.Connection](ctx, c, http.MethodPost, "/claws/connect", r)
	if err != nil {
		return nil, err
	}
	claw := c.Resume(r.Name, protocol.Credentials{ClawID: connection.ClawID, Token: connection.Token})
	claw.Isolated = connection.State == protocol.Isolated
	return claw, nil
}

// Resume returns a claw that was registered earlier. A claw and its claims outlive the program that made it.
func (c *Client) Resume(name string, who protocol.Credentials) *Claw {
	return &Claw{Credentials: who, Name: name, client: c}
}

// Disconnect retires the claw and hands back its claims. It is made for the
// way out of a program: it runs even if ctx has ended, and for five seconds at most.
func (c *Claw) Disconnect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_, err := callWithRetry[protocol.ClawStatus](ctx, c.client, http.MethodPost, "/claws/"+c.ClawID+"/disconnect", c.Credentials)
	if refusal.CodeOf(err) == refusal.BadToken { // it is retired already
		return nil
	}
	return err
}

// Publish publishes a fact. It sets created_at, by which the bus knows a resend. A long payload, here or in a result, travels as a file.
func (c *Claw) Publish(ctx context.Context, d protocol.Draft) (*protocol.Fact, error) {
	if d.CreatedAt == nil {
		d.CreatedAt = new(c.stamp())
	}
	if c.client.IsHolderOf(d.ParentID) && d.ParentAttempt == nil {
		d.ParentAttempt = &c.client.attempt
	}
	sent, err := c.client.spill(ctx, d, d.ParentID)
	if err != nil {
		return nil, err
	}
	f, err := write[*protocol.Fact](ctx, c, "/facts", protocol.PublishRequest{Draft: sent.WithChosenTTL(), SourceClawID: c.ClawID, Token: c.Token})
	if err == nil && sent.PayloadFile != d.PayloadFile {
		f.Payload, f.PayloadFile = d.Payload, nil
	}
	return f, err
}

func (c *Claw) resolve(ctx context.Context, id string, r protocol.ResolveRequest, results []protocol.Draft) (protocol.Receipt, error) {
	for _, result := range results {
		result, err := c.client.spill(ctx, result, id)
		if err != nil {
			return protocol.Receipt{}, err
		}
		r.Results = append(r.Results, result.WithChosenTTL())
	}
	return c.act(ctx, id, "resolve", r)
}

// stamp never repeats, or two equal drafts in one tick of the clock would be taken for one.
func (c *Claw) stamp() float64 {
	for {
		last := c.lastStamp.Load()
		if next := max(last+1, time.Now().UnixMicro()); c.lastStamp.CompareAndSwap(last, next) {
			return float64(next) / 1e6
		}
	}
}

// Cancel kills a fact that this claw published, and its unfinished descendants.
func (c *Claw) Cancel(ctx context.Context, id string) (protocol.Receipt, error) {
	return c.act(ctx, id, "cancel", c.Credentials)
}

// Retry brings back a dead fact that this claw published. It is sent once.
func (c *Claw) Retry(ctx context.Context, id string) (protocol.Receipt, error) {
	return call[protocol.Receipt](ctx, c.client, http.MethodPost, factPath(id)+"/retry", c.Credentials)
}

// Corroborate vouches for a fact.
func (c *Claw) Corroborate(ctx context.Context, id string) (protocol.Receipt, error) {
	return c.act(ctx, id, "corroborate", c.Credentials)
}

// Contradict disputes a fact.
func (c *Claw) Contradict(ctx context.Context, id string) (protocol.Receipt, error) {
	return c.act(ctx, id, "contradict", c.Credentials)
}

// act sends a write on a fact that is safe to repeat.
func (c *Claw) act(ctx context.Context, id, verb string, body any) (protocol.Receipt, error) {
	return write[protocol.Receipt](ctx, c, factPath(id)+"/"+verb, body)
}
