package client

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"factbus/shared/protocol"
)

// Claim is a claw's hold on a fact. Its writes carry the attempt, so none of them can land on a later claim.
type Claim struct {
	FactID  string
	Attempt int
	Usage   protocol.Usage // what the attempt has spent. Resolve, Fail and Release report it.
	claw    *Claw
}

func (c *Claw) claimRequest(lease time.Duration) protocol.ClaimRequest {
	r := protocol.ClaimRequest{Credentials: c.Credentials}
	if lease != 0 {
		r.LeaseSeconds = new(lease.Seconds())
	}
	return r
}

// Claim takes a fact for as long as the lease. Zero asks for the bus's default.
func (c *Claw) Claim(ctx context.Context, id string, lease time.Duration) (Claim, error) {
	receipt, err := c.act(ctx, id, "claim", c.claimRequest(lease))
	return Claim{FactID: id, Attempt: receipt.Attempt, claw: c}, err
}

// ClaimNext takes the most urgent fact that matches the claw's filter. The fact is nil if none waits.
// It is sent once, since a repeat would take a second fact. If a long payload cannot be read, the claim and the fact come with the error.
func (c *Claw) ClaimNext(ctx context.Context, lease time.Duration) (Claim, *protocol.Fact, error) {
	next, err := call[protocol.Next](ctx, c.client, http.MethodPost, "/claims/next", c.claimRequest(lease))
	if next.Fact == nil {
		return Claim{}, nil, err
	}
	whole, err := c.client.Whole(ctx, next.Fact)
	return c.Assigned(next.Fact), cmp.Or(whole, next.Fact), err
}

// Resolve finishes a fact with its results: a broadcast, or one that the claw holds under any attempt.
func (c *Claw) Resolve(ctx context.Context, id string, results ...protocol.Draft) (protocol.Receipt, error) {
	return c.resolve(ctx, id, protocol.ResolveRequest{Hold: protocol.Hold{Credentials: c.Credentials}}, results)
}

// Assigned returns the claim on a task that the bus has assigned to the claw.
func (c *Claw) Assigned(f *protocol.Fact) Claim {
	return Claim{FactID: f.ID, Attempt: f.Attempt, claw: c}
}

func (c Claim) hold() protocol.Hold {
	return protocol.Hold{Credentials: c.claw.Credentials, Attempt: &c.Attempt, Usage: c.Usage}
}

// Renew starts the lease again, and reports a line of progress unless that is "". A refusal means: stop the work.
func (c Claim) Renew(ctx context.Context, progress string) error {
	_, err := c.claw.act(ctx, c.FactID, "renew", protocol.RenewRequest{Hold: c.hold(), Progress: progress})
	return err
}

// Append is Renew with lines of progress and parts of the answer. Number each call of a claim, from 1.
func (c Claim) Append(ctx context.Context, sequence int, chunks ...protocol.Chunk) error {
	_, err := c.claw.act(ctx, c.FactID, "renew", protocol.RenewRequest{Hold: c.hold(), Chunks: chunks, Sequence: sequence})
	return err
}

// Resolve finishes the fact with its results.
func (c Claim) Resolve(ctx context.Context, results ...protocol.Draft) (protocol.Receipt, error) {
	return c.claw.resolve(ctx, c.FactID, protocol.ResolveRequest{Hold: c.hold()}, results)
}

// ResolveAndNext is Resolve for a worker. The receipt brings its next task, if one waits.
func (c Claim) ResolveAndNext(ctx context.Context, results ...protocol.Draft) (protocol.Receipt, error) {
	return c.claw.resolve(ctx, c.FactID, protocol.ResolveRequest{Hold: c.hold(), WantsNext: true}, results)
}

// FailWith is Fail that says whose fault it was. It is repeated while the bus is away; a repeat of one that got through is refused.
func (c Claim) FailWith(ctx context.Context, r protocol.FailRequest) (protocol.Receipt, error) {
	r.Hold = c.hold()
	return c.claw.act(ctx, c.FactID, "fail", r)
}

// Release hands the fact back at no cost to it. It is sent once; if it is lost, the lease runs out.
func (c Claim) Release(ctx context.Context) error {
	_, err := call[protocol.Receipt](ctx, c.claw.client, http.MethodPost, factPath(c.FactID)+"/release", c.hold())
	return err
}

// Fail ends the claim with a cause, and the fact returns unless that was its last attempt. Like Release it is sent once.
func (c Claim) Fail(ctx context.Context, cause string) error {
	_, err := call[protocol.Receipt](ctx, c.claw.client, http.MethodPost, factPath(c.FactID)+"/fail", protocol.FailRequest{Hold: c.hold(), Error: cause})
	return err
}
