// Package doctor tries each part of a bus as its users would, and says what is likely wrong with one that fails.
package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"time"

	"factbus/shared/client"
	"factbus/shared/refusal"
)

// Finding is how one check went.
type Finding struct {
	Check   string  `json:"check"`
	Seconds float64 `json:"seconds"`
	Detail  string  `json:"detail,omitzero"`
	Error   string  `json:"error,omitzero"`
	Cause   string  `json:"likely_cause,omitzero"`
}

type check struct {
	name     string
	try      func(*exam, context.Context) (detail string, _ error)
	patience time.Duration
	isNeeded bool   // by all that follow
	cause    string // of a failure that tells nothing by itself
}

var checks = []check{
	{"key", (*exam).key, 15 * time.Second, true, "The URL may lead to something other than a bus."},
	{"rest", (*exam).rest, 30 * time.Second, true, "The bus cannot write or list. On one machine, look at its disk and its log; on AWS, at the stack's log group and the functions' permissions."},
	{"socket", (*exam).socket, 20 * time.Second, true, "A proxy on the way may not pass WebSockets on. On AWS, use the stack's Url, since only CloudFront leads to the socket's gateway."},
	{"task", (*exam).task, 30 * time.Second, true, "Events do not arrive. On AWS, look for errors of the fan-out function, and at the account's quota of concurrent functions."},
	{"file", (*exam).file, 60 * time.Second, false, "The bus cannot store files. With DynamoDB it needs a bucket, which this machine must be able to reach too."},
	{"timer", (*exam).timer, 150 * time.Second, false, "No sweeper applies deadlines. On AWS, look at the sweeper function's schedule and errors."},
}

// An exam is one run of the checks.
type exam struct {
	bus        *client.Client
	capability string // of its own, so that no other worker is given its tasks
	working    context.Context
	worker     sync.WaitGroup
}

// Examine yields each finding as it is made. It leaves a few resolved facts on the bus.
func Examine(ctx context.Context, bus *client.Client) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		brisk := *bus
		brisk.Patience = 3 * time.Second // so that a refusal is told as it is, and not as a timeout
		e := &exam{bus: &brisk, capability: "doctor-" + strings.ToLower(rand.Text()[:8])}
		var stop context.CancelFunc
		e.working, stop = context.WithCancel(ctx)
		defer e.worker.Wait()
		defer stop()
		for _, c := range checks {
			if found := e.run(ctx, c); !yield(found) || found.Error != "" && c.isNeeded || ctx.Err() != nil {
				return
			}
		}
	}
}

func (e *exam) run(ctx context.Context, c check) Finding {
	ctx, cancel := context.WithTimeout(ctx, c.patience)
	defer cancel()
	began := time.Now()
	detail, err := c.try(e, ctx)
	found := Finding{Check: c.name, Seconds: time.Since(began).Seconds(), Detail: detail}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("it was not done within %s", c.patience)
	}
	if err != nil {
		found.Detail, found.Error, found.Cause = "", err.Error(), likelyCause(c, err)
	}
	return found
}

func likelyCause(c check, err error) string {
	switch code := refusal.CodeOf(err); {
	case errors.Is(err, client.ErrAway) && c.name == "key":
		return "Nothing answers at that URL. Start `factbus serve`, or check --url or FACTBUS_URL. A new CloudFront name can take minutes to resolve."
	case code == refusal.BadKey:
		return "The key is missing, mistyped, revoked, expired or another bus's. Give one with FACTBUS_KEY or --key."
	case code == refusal.Forbidden:
		return "The other checks need a key with the role agent or admin."
	case code == refusal.RateLimited:
		return "The bus is at a limit on requests. On AWS that is the parameter RequestsPerSecond."
	}
	return c.cause
}
