package client

import (
	"context"
	"errors"
	"net/http"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/pause"
)

const (
	// briefWait is not worth telling the bus of, since that takes writes.
	briefWait = 50 * time.Millisecond
	// The bus keeps only so many waits of one task, and refuses another until one has ended.
	tellAgainEvery = 5 * time.Second
)

// IsHolderOf reports whether the client's requests are made for an attempt of that task.
func (c *Client) IsHolderOf(taskID string) bool { return c.attempt > 0 && c.task == taskID }

// WaitFor tells the bus that the client's task, if it has one, waits for a fact. Events.Await and Ended call it.
// Call done when the wait is over.
func (c *Client) WaitFor(ctx context.Context, id string) (done func()) {
	if !c.IsHolderOf(c.task) {
		return func() {}
	}
	tell := func(ctx context.Context, stop bool) error {
		_, err := callWithRetry[protocol.Receipt](ctx, c, http.MethodPost, factPath(c.task)+"/wait", protocol.WaitRequest{Attempt: &c.attempt, For: id, Stop: stop})
		return err
	}
	waiting, end := context.WithCancel(ctx)
	timer := time.AfterFunc(briefWait, func() {
		for err := tell(waiting, false); IsTemporary(err) || refusal.CodeOf(err) == refusal.NoSlot; err = tell(waiting, false) {
			if pause.For(waiting, tellAgainEvery) != nil {
				return
			}
		}
	})
	return func() {
		// The bus sees a fact's end for itself. A holder that is being stopped should be parked, and so says nothing either.
		if end(); !timer.Stop() && errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
			briefly, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
			defer cancel()
			_ = tell(briefly, true) // if this is lost, the task counts as waiting until that fact ends
		}
	}
}

// TimeWaited renews the claim, and returns how long the holder has waited in this attempt. That is a second more while it still waits.
func (c Claim) TimeWaited(ctx context.Context) time.Duration {
	receipt, _ := c.claw.act(ctx, c.FactID, "renew", protocol.RenewRequest{Hold: c.hold()}) // a claim that is over has no more time
	if receipt.Waits {
		receipt.WaitedSeconds++
	}
	return time.Duration(receipt.WaitedSeconds * float64(time.Second))
}
