package bus_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"factbus/localstack/moto"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store/dynamostore"
)

var histories = flag.Int("histories", 3, "how many histories of racing claims to check on DynamoDB; Pebble gets ten times as many")

// task is the model: one task, as a single careful clerk would keep it.
type task struct {
	state    protocol.State
	holder   int
	attempt  int
	lapsed   bool
	deadline int // in steps of the clock
}

type call struct {
	verb string
	claw int
	// The clock moves meanwhile, and a call decides by some reading between these two.
	earliest, latest int
}

type outcome struct {
	ok      bool
	attempt int
}

const leaseSteps = 2

func (t task) step(c call, out outcome, now int) (task, bool) {
	if t.state == protocol.Claimed && now >= t.deadline {
		t.state, t.lapsed = protocol.Published, true
	}
	holds := t.state == protocol.Claimed && t.holder == c.claw
	switch {
	case c.verb == "sweep":
		return t, true
	case c.verb == "claim" && t.state == protocol.Published:
		t = task{state: protocol.Claimed, holder: c.claw, attempt: t.attempt + 1, deadline: now + leaseSteps}
		return t, out == outcome{true, t.attempt}
	case c.verb == "claim" && holds:
		return t, out == outcome{true, t.attempt}
	case c.verb == "release" && holds:
		t.state = protocol.Published
		return t, out.ok
	case c.verb == "resolve" && t.holder == c.claw && (holds || t.lapsed || t.state == protocol.Resolved):
		t.state = protocol.Resolved
		return t, out.ok
	}
	return t, !out.ok
}

var model = (&porcupine.NondeterministicModel{
	Init: func() []any { return []any{task{state: protocol.Published, holder: -1}} },
	Step: func(state, input, output any) (next []any) {
		c := input.(call)
		if c.verb == "sweep" { // it may have passed this task by
			next = append(next, state)
		}
		for now := c.earliest; now <= c.latest; now++ {
			if after, possible := state.(task).step(c, output.(outcome), now); possible {
				next = append(next, after)
			}
		}
		return next
	},
}).ToModel()

func TestRacingClaimsAreLinearizable(t *testing.T) { onBothStores(t, checkHistory) }

func TestAssignmentsUnderALimitAreLinearizable(t *testing.T) { onBothStores(t, checkLimitHistory) }

func onBothStores(t *testing.T, check func(*testing.T, uint64, ...func(*world))) {
	t.Parallel()
	t.Run("on Pebble", func(t *testing.T) {
		for seed := range 10 * *histories {
			check(t, uint64(seed))
		}
	})
	t.Run("on DynamoDB", func(t *testing.T) {
		emulator := moto.For(t)
		for seed := range *histories {
			table := dynamostore.New(emulator.Config(), "history"+rules.NewID(), 0)
			must(0, table.EnsureTable(t.Context()))
			check(t, uint64(seed), func(w *world) { w.config.Store = table })
		}
	})
}

func checkHistory(t *testing.T, seed uint64, options ...func(*world)) {
	const clients, callsEach = 5, 20
	var steps, ticks atomic.Int64
	w := newWorld(t, append(options, func(w *world) {
		start := w.now()
		w.config.Now = func() time.Time { return start.Add(time.Duration(steps.Load()) * time.Second) }
	})...)
	id := w.connect(1).publish(protocol.Draft{Type: "task", MaxAttempts: new(1000), TTLSeconds: new(1e6)})
	history := make([][]porcupine.Operation, clients)
	var racing sync.WaitGroup
	for i := range clients {
		claw, random := w.connect(1), rand.New(rand.NewPCG(seed, uint64(i)))
		racing.Go(func() {
			for n := range callsEach {
				verbs := []string{"claim", "claim", "claim", "release", "sweep", "resolve"}
				c := call{verb: verbs[random.IntN(len(verbs)-1+min(1, n/(callsEach-5)))], claw: i, earliest: int(steps.Load())}
				began := ticks.Add(1)
				receipt, err := perform(claw, c.verb, id, &steps)
				if c.latest = int(steps.Load()); err != nil && refusal.CodeOf(err).Status() != 409 {
					t.Error(err)
				}
				history[i] = append(history[i], porcupine.Operation{ClientId: i, Input: c, Call: began, Output: outcome{err == nil, receipt.Attempt}, Return: ticks.Add(1)})
			}
		})
	}
	racing.Wait()
	if all := slices.Concat(history...); !porcupine.CheckOperations(model, all) {
		t.Fatalf("history %d is not linearizable: %+v", seed, all)
	}
}

func perform(c *claw, verb, id string, steps *atomic.Int64) (protocol.Receipt, error) {
	switch verb {
	case "claim":
		return c.w.Claim(c.w.ctx, id, protocol.ClaimRequest{Credentials: c.Credentials, LeaseSeconds: new(float64(leaseSteps))})
	case "release":
		return protocol.Receipt{}, c.release(id)
	case "resolve":
		return protocol.Receipt{}, c.resolve(id)
	default:
		steps.Add(1)
		return protocol.Receipt{}, c.w.Sweep(c.w.ctx)
	}
}
