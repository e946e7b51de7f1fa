package bus_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// chaos is a world in which operations overlap, calls to the store fail, answers are lost,
// and the feed repeats, reorders and drops.
type chaos struct {
	*world
	slots   map[string]int // by claw
	workers []*claw

	mu    sync.Mutex
	facts []string          // those acknowledged
	done  map[string]string // who was told that it resolved each

	feeding sync.Mutex // world.changes takes one caller at a time
	fed     []store.Change
}

// The seed fixes each actor's dice but not the order in which the actors run, so a failure may not repeat at once.
func TestNoTaskIsLostStuckOrEndedTwice(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		options := rapid.SampledFrom([][]func(*world){nil, {onAWS}, {paced}}).Draw(t, "home")
		c := &chaos{world: newWorld(t, options...), done: map[string]string{}, slots: map[string]int{}}
		for slots := 1; slots <= 3; slots++ {
			c.slots[c.connect(slots, "*").listening().ClawID] = slots
		}
		for slots := 1; slots <= 2; slots++ {
			worker := c.worker(slots, "limited", "free")
			c.slots[worker.ClawID], c.workers = slots, append(c.workers, worker)
		}
		c.limit("limited", protocol.LimitRequest{Concurrency: new(chaosConcurrency)})
		c.store.Misbehave(0.08, seed)
		var actors errgroup.Group
		for i := range uint64(4) {
			a := actor{c, rand.New(rand.NewPCG(seed, 1+i))}
			actors.Go(func() error { return a.run(50) })
		}
		c.ok(actors.Wait())
		c.store.Misbehave(0, 0)
		c.drain()
		c.checkEndings()
		c.checkClaims()
		c.checkAssignments()
		c.checkAllIsFree()
	})
}

func (c *chaos) all(q protocol.Query) []*protocol.Fact {
	q.Limit = new(protocol.MaxQueryLimit)
	return must(c.Query(c.ctx, q)).Items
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
}

// timesEnded counts the commits in which a fact ended, or left or changed its end.
func timesEnded(changes []store.Change, id string) (times int) {
	for _, change := range changes {
		if change.Key != store.Key("head/"+id) {
			continue
		}
		if before, after := headsOf(change); (before.State.Ended() || after.State.Ended()) && (before.State != after.State || before.Since != after.Since) {
			times++
		}
	}
	return times
}

// headsOf returns empty heads for a change to another kind of record.
func headsOf(change store.Change) (before, after rules.Head) {
	if strings.HasPrefix(string(change.Key), "head/") {
		_ = cbor.Unmarshal(change.Old, &before) // a new fact has none
		_ = cbor.Unmarshal(change.New, &after)  // nor has one that was removed
	}
	return before, after
}
