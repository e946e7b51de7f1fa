package bus_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
	"factbus/shared/store/storetest"
)

// An actor issues random operations, as any of the claws, while the other actors do.
// It has a goroutine of its own, so it returns what is wrong and does not fail the test itself.
type actor struct {
	*chaos
	random *rand.Rand
}

func (a actor) run(steps int) error {
	for range steps {
		if err := a.step(); err != nil && refusal.CodeOf(err) == "" && !errors.Is(err, storetest.ErrInjected) && !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	return nil
}

func (a actor) step() error {
	claw, id := a.claws[a.random.IntN(len(a.claws))], a.recentFact()
	if id == "" || a.random.IntN(5) == 0 {
		return a.publishSome(claw)
	}
	if a.random.IntN(4) == 0 {
		return a.work(a.workers[a.random.IntN(len(a.workers))])
	}
	switch a.random.IntN(14) {
	case 0, 1, 2, 3:
		return claw.claimFor(id, float64(1+a.random.IntN(60)))
	case 4, 5:
		return a.resolveOnce(claw, id)
	case 6:
		return claw.release(id)
	case 7:
		return claw.fail(id)
	case 8:
		return errors.Join(claw.renew(id, "on it"), claw.contradict(id))
	case 9:
		return claw.cancel(id)
	case 10:
		return errorOf(a.Next(a.ctx, protocol.NextRequest{ClaimRequest: protocol.ClaimRequest{Credentials: claw.Credentials}}))
	case 11:
		a.jump(time.Duration(a.random.IntN(45)) * time.Second)
		return a.Sweep(a.ctx)
	default:
		return a.feedBadly()
	}
}

// recentFact is one of the last few, so that the actors meet on it. It is "" until there is one.
func (a actor) recentFact() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.facts) == 0 {
		return ""
	}
	return a.facts[len(a.facts)-1-a.random.IntN(min(5, len(a.facts)))]
}

func (a actor) publishSome(claw *claw) error {
	d := protocol.Draft{Type: "task", TTLSeconds: new(600.0), DelaySeconds: float64(a.random.IntN(4) / 3 * 20)}
	d.NeedCapabilities = [][]string{nil, {"free"}, {"limited"}, {"limited"}}[a.random.IntN(4)]
	if other := a.recentFact(); other != "" {
		switch a.random.IntN(3) {
		case 0:
			d.After = []string{other, a.recentFact()}
		case 1:
			d.ParentID = other
		}
	}
	fact, err := claw.tryPublish(d)
	if err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.facts = append(a.facts, fact.ID)
	return nil
}

func (a actor) resolveOnce(claw *claw, id string) error {
	if err := claw.resolve(id, protocol.Draft{Type: "result"}); err != nil {
		return err
	}
	return a.noteResolved(claw, id)
}

func (a actor) noteResolved(claw *claw, id string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if first := a.done[id]; first != "" && first != claw.ClawID {
		return fmt.Errorf("two claws were told that they resolved %s", id)
	}
	a.done[id] = claw.ClawID
	return nil
}

// feedBadly announces new changes and some old ones in any order. If that fails, they are lost.
func (a actor) feedBadly() error {
	a.feeding.Lock()
	from := max(0, len(a.fed)-a.random.IntN(10))
	a.fed = append(a.fed, a.changes()...)
	batch := slices.Clone(a.fed[from:])
	a.feeding.Unlock()
	a.random.Shuffle(len(batch), func(i, j int) { batch[i], batch[j] = batch[j], batch[i] })
	followUps, err := a.Announce(a.ctx, batch)
	return errors.Join(err, a.RunFollowUps(a.ctx, followUps))
}
