package bus_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"pgregory.net/rapid"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
	"factbus/shared/store/storetest"
)

// chaos is a world in which calls to the store fail, answers are lost, and the feed repeats, reorders and drops.
type chaos struct {
	*world
	random *rand.Rand
	facts  []string          // those acknowledged
	done   map[string]string // who was told that it resolved each
	fed    []store.Change
}

func TestNoTaskIsLostStuckOrEndedTwice(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		options := rapid.SampledFrom([][]func(*world){nil, {onAWS}, {paced}}).Draw(t, "home")
		c := &chaos{world: newWorld(t, options...), random: rand.New(rand.NewPCG(seed, 1)), done: map[string]string{}}
		for slots := 1; slots <= 3; slots++ {
			c.connect(slots, "*").listening()
		}
		c.store.Misbehave(0.08, seed)
		for range 150 {
			if err := c.step(); err != nil && refusal.CodeOf(err) == "" && !errors.Is(err, storetest.ErrInjected) && !errors.Is(err, store.ErrConflict) {
				t.Fatalf("%v", err)
			}
		}
		c.store.Misbehave(0, 0)
		c.checkHoldings()
		c.drain()
		c.checkEndings()
	})
}

func (c *chaos) step() error {
	claw := c.claws[c.random.IntN(len(c.claws))]
	if len(c.facts) < 2 || c.random.IntN(6) == 0 {
		return c.publishSome(claw)
	}
	id := c.recentFact()
	switch c.random.IntN(14) {
	case 0, 1, 2, 3:
		return claw.claimFor(id, float64(1+c.random.IntN(60)))
	case 4, 5:
		err := claw.resolve(id, protocol.Draft{Type: "result"})
		if err == nil {
			if first := c.done[id]; first != "" && first != claw.ClawID {
				c.t.Fatalf("two claws were told that they resolved %s", id)
			}
			c.done[id] = claw.ClawID
		}
		return err
	case 6:
		return claw.release(id)
	case 7:
		return claw.fail(id)
	case 8:
		return errors.Join(claw.renew(id, "on it"), claw.contradict(id))
	case 9:
		return claw.cancel(id)
	case 10:
		return errorOf(c.Next(c.ctx, protocol.NextRequest{ClaimRequest: protocol.ClaimRequest{Credentials: claw.Credentials}}))
	case 11:
		c.jump(time.Duration(c.random.IntN(45)) * time.Second)
		return c.Sweep(c.ctx)
	default:
		return c.feedBadly()
	}
}

func (c *chaos) recentFact() string {
	return c.facts[len(c.facts)-1-c.random.IntN(min(5, len(c.facts)))]
}

func (c *chaos) publishSome(claw *claw) error {
	d := protocol.Draft{Type: "task", DelaySeconds: float64(c.random.IntN(4) / 3 * 20)}
	if len(c.facts) > 0 {
		switch c.random.IntN(3) {
		case 0:
			d.After = []string{c.recentFact(), c.recentFact()}
		case 1:
			d.ParentID = c.recentFact()
		}
	}
	fact, err := claw.tryPublish(d)
	if err == nil {
		c.facts = append(c.facts, fact.ID)
	}
	return err
}

// feedBadly announces new changes and some old ones in any order. If that fails, they are lost.
func (c *chaos) feedBadly() error {
	from := max(0, len(c.fed)-c.random.IntN(10))
	c.fed = append(c.fed, c.changes()...)
	batch := slices.Clone(c.fed[from:])
	c.random.Shuffle(len(batch), func(i, j int) { batch[i], batch[j] = batch[j], batch[i] })
	followUps, err := c.Announce(c.ctx, batch)
	return errors.Join(err, c.RunFollowUps(c.ctx, followUps))
}

func (c *chaos) all(q protocol.Query) []*protocol.Fact {
	q.Limit = new(protocol.MaxQueryLimit)
	return must(c.Query(c.ctx, q)).Items
}

func (c *chaos) checkHoldings() {
	c.jump(c.store.Lag)
	for i, claw := range c.claws {
		if held := len(c.all(protocol.Query{State: protocol.Claimed, ClaimedBy: claw.ClawID})); held > i+1 {
			c.t.Fatalf("a claw with %d slots holds %d facts", i+1, held)
		}
	}
}

// drain leaves everything to the sweeper: it reads no fact by id, which would apply deadlines, and has no feed.
func (c *chaos) drain() {
	for range 100 {
		c.jump(time.Hour)
		c.ok(c.Sweep(c.ctx))
		if !slices.ContainsFunc(c.all(protocol.Query{}), func(f *protocol.Fact) bool { return !f.State.Ended() }) {
			return
		}
	}
	c.t.Fatalf("some facts never end")
}

func (c *chaos) checkEndings() {
	c.fed = append(c.fed, c.changes()...)
	all := c.all(protocol.Query{})
	for _, id := range c.facts {
		same(c.world, "an acknowledged fact is kept", slices.Contains(ids(all), id), true)
	}
	for _, fact := range all {
		same(c.world, "times ended", timesEnded(c.fed, fact.ID), 1)
		if resolver := c.done[fact.ID]; resolver != "" {
			same(c.world, "an acknowledged resolve", fmt.Sprint(fact.State, *fact.ClaimedBy), fmt.Sprint(protocol.Resolved, resolver))
		}
		results := slices.DeleteFunc(slices.Clone(all), func(f *protocol.Fact) bool { return f.ParentID != fact.ID || f.Type != "result" })
		same(c.world, "results", ids(results), fact.ResultIDs)
		for _, input := range fact.After {
			if fact.Attempt > 0 {
				c.expect(input, "resolved")
			}
		}
	}
	for i, claw := range c.claws { // every slot is free again
		for range i + 1 {
			c.ok(claw.claim(claw.task()))
		}
		c.refused(refusal.NoSlot, claw.claim(claw.task()))
	}
}

// timesEnded counts the commits in which a fact ended, or left or changed its end.
func timesEnded(changes []store.Change, id string) (times int) {
	for _, change := range changes {
		if change.Key != store.Key("head/"+id) {
			continue
		}
		var before, after rules.Head
		_ = cbor.Unmarshal(change.Old, &before) // a new fact has none
		must(0, cbor.Unmarshal(change.New, &after))
		if (before.State.Ended() || after.State.Ended()) && (before.State != after.State || before.Since != after.Since) {
			times++
		}
	}
	return times
}
