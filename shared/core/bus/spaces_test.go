package bus_test

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

// A team is a space, with an admin's key and a claw.
type team struct {
	bus.Admin
	protocol.Credentials
	w      *world
	secret string
}

func withOwner(t *testing.T, test func(w *world, owner bus.Owner)) {
	t.Parallel()
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		must(w.CreateKey(w.ctx, protocol.KeyRequest{Role: protocol.Admin}))
		test(w, must(w.Operator().Owner()))
	})
}

func (w *world) team(space string) team {
	t := team{w: w, secret: must(w.CreateKey(w.ctx, protocol.KeyRequest{Role: protocol.Admin, Space: space})).Secret}.on(w)
	c := must(t.Connect(w.ctx, protocol.ConnectRequest{Name: "claw", MaxClaims: new(10), Filter: protocol.Filter{CapabilityOffer: []string{"job"}}}))
	t.Credentials = protocol.Credentials{ClawID: c.ClawID, Token: c.Token}
	return t
}

// on returns the team as its key reaches it in a world.
func (t team) on(w *world) team {
	t.w, t.Admin = w, must(must(w.Authorize(w.ctx, bus.Proof{Secret: t.secret}, protocol.Admin)).Admin())
	return t
}

func (t team) publish(d protocol.Draft) string {
	d.Type, d.NeedCapabilities = "job", []string{"job"}
	f, _, err := t.Publish(t.w.ctx, protocol.PublishRequest{Draft: d, SourceClawID: t.ClawID, Token: t.Token})
	t.w.ok(err)
	return f.ID
}

// fill stores a record of every family.
func (t team) fill() (waiting string) {
	ctx, hold := t.w.ctx, protocol.Hold{Credentials: t.Credentials}
	must(t.PutSchema(ctx, "job", protocol.SchemaRequest{Version: "1.0.0", Schema: protocol.JSON(`{}`)}))
	must(t.SetLimit(ctx, "job", protocol.LimitRequest{Concurrency: new(5)}))
	must(t.PutSchedule(ctx, "yearly", protocol.ScheduleRequest{ScheduleSettings: every(365 * day)}))
	done := t.publish(protocol.Draft{Stream: true, SubjectKey: "subject", DomainTags: []string{"tag"}})
	t.publish(protocol.Draft{After: []string{done}})
	for _, end := range []func() error{
		func() error { return errorOf(t.Release(ctx, done, hold)) },
		func() error {
			return errorOf(t.Resolve(ctx, done, protocol.ResolveRequest{Hold: hold, Results: []protocol.Draft{{Type: "result"}}}))
		},
	} {
		must(t.Claim(ctx, done, protocol.ClaimRequest{Credentials: t.Credentials}))
		hold.Usage = protocol.Usage{}
		must(t.Renew(ctx, done, protocol.RenewRequest{Hold: hold, Chunks: []protocol.Chunk{{Text: "text"}}}))
		hold.Usage.InputTokens = 1
		t.w.ok(end())
	}
	voter := must(t.Connect(ctx, protocol.ConnectRequest{Name: "voter"}))
	must(t.Corroborate(ctx, done, protocol.Credentials{ClawID: voter.ClawID, Token: voter.Token}))
	must(t.Isolate(ctx, voter.ClawID))
	return t.publish(protocol.Draft{})
}

func TestADeletedSpaceLeavesNoRecord(t *testing.T) {
	withOwner(t, func(w *world, owner bus.Owner) {
		stored := map[store.Key]bool{}
		follow := func() []store.Key {
			for _, change := range w.changes() {
				if stored[change.Key] = true; change.New == nil {
					delete(stored, change.Key)
				}
			}
			return slices.Sorted(maps.Keys(stored))
		}
		staying := w.team("staying")
		kept := staying.fill()
		before := follow()
		w.config.Webhooks = map[string]string{"leaving": "theirs"}
		w.open()
		leaving := w.team("leaving")
		must(leaving.Cancel(w.ctx, leaving.fill(), leaving.Credentials))
		(&hook{down: true}).visit(w, 1, 2*time.Second)
		w.jump(2 * time.Second)
		must(owner.DeleteSpace(w.ctx, "leaving"))
		for range 2 {
			w.jump(6 * time.Minute)
			w.ok(w.Prune(w.ctx))
		}
		left := slices.DeleteFunc(follow(), func(key store.Key) bool { return slices.Contains(before, key) })
		same(w, "new records, which are the bus's own of making and deleting the space", len(left), 2)
		same(w, "the other space's task", must(staying.Fact(w.ctx, kept, 0)).State, protocol.Published)
	})
}

func TestASleepingSpaceKeepsItsDeadlines(t *testing.T) {
	withOwner(t, func(w *world, _ bus.Owner) {
		team := w.team("acme")
		delayed := team.publish(protocol.Draft{DelaySeconds: 3000, TTLSeconds: new(600.0)})
		state := func(after time.Duration) string { // as it is stored, since a read would apply the deadline itself
			for ; after > 0; after -= 10 * time.Minute {
				w.jump(min(after, 10*time.Minute))
				w.sweep()
			}
			if h := team.Records().Begin(w.ctx).Head(delayed); h != nil {
				return string(h.State)
			}
			return "removed"
		}
		same(w, "before its delay ends", state(49*time.Minute), "created")
		same(w, "after", state(2*time.Minute), "published")
		same(w, "after its time to live", state(11*time.Minute), "dead")
		same(w, "within a week", state(7*day-20*time.Minute), "dead")
		same(w, "after a week", state(30*time.Minute), "removed")
	})
}

type scanCounter struct {
	store.Store
	scans atomic.Int64
}

func (s *scanCounter) Scan(ctx context.Context, r store.Range, limit int) ([]store.Hit, error) {
	s.scans.Add(1)
	return s.Store.Scan(ctx, r, limit)
}

func TestIdleSpacesCostTheSweeperNothing(t *testing.T) {
	withOwner(t, func(w *world, _ bus.Owner) {
		counter := &scanCounter{Store: w.store}
		w.config.Store = counter
		w.open()
		scansOfASweep := func() int64 {
			for range 4 {
				w.jump(6 * time.Minute)
				counter.scans.Store(0)
				w.sweep()
			}
			return counter.scans.Load()
		}
		alone := scansOfASweep()
		for i := range 50 {
			team := w.team("team" + strconv.Itoa(i))
			must(team.Cancel(w.ctx, team.publish(protocol.Draft{}), team.Credentials))
		}
		same(w, "scans", scansOfASweep(), alone)
	})
}

func TestAnExportOfTheBusHoldsEverySpace(t *testing.T) {
	withOwner(t, func(w *world, _ bus.Owner) {
		teams := []team{w.team(""), w.team("one"), w.team("other")}
		var waiting []string
		for _, team := range teams {
			waiting = append(waiting, team.fill())
		}
		w.pass(2 * time.Second)
		var file bytes.Buffer
		w.ok(w.Export(w.ctx, &file))

		restored := newWorld(t)
		restored.jump(time.Minute)
		same(w, "spaces", must(restored.Import(w.ctx, &file)).Spaces, 2)
		for i, before := range teams {
			team := before.on(restored)
			same(w, "the key", must(team.Identity(w.ctx)), must(before.Identity(w.ctx)))
			must(team.Claim(w.ctx, waiting[i], protocol.ClaimRequest{Credentials: team.Credentials}))
			w.refused(refusal.NotFound, errorOf(team.Fact(w.ctx, waiting[(i+1)%3], 0)))
			same(w, "a claw like the isolated one", must(team.Connect(w.ctx, protocol.ConnectRequest{Name: "voter"})).State, protocol.Isolated)
		}
	})
}

func TestAnExpiredKeyIsGivenNoTaskAndLosesItsSocket(t *testing.T) {
	withOwner(t, func(w *world, _ bus.Owner) {
		team := w.team("acme")
		key := must(team.CreateKey(w.ctx, protocol.KeyRequest{Role: protocol.Worker, Capabilities: []string{"job"}, ExpiresInSeconds: new(10.0)}))
		worker := must(must(w.Authorize(w.ctx, bus.Proof{Secret: key.Secret}, protocol.Worker)).Worker())
		c := must(worker.Connect(w.ctx, protocol.ConnectRequest{Name: "worker", MaxClaims: new(5)}))
		session := must(worker.OpenSession(w.ctx, "socket", c.ClawID))
		w.ok(w.CatchUp(w.ctx, must(worker.Work(w.ctx, session, c.Token, nil, nil))))
		assigned := func() int {
			team.publish(protocol.Draft{})
			w.settle()
			return len(w.inbox.take("socket", protocol.FactAssigned))
		}
		same(w, "tasks before it expires", assigned(), 1)
		w.jump(10 * time.Second)
		same(w, "after", assigned(), 0)
		w.refused(refusal.BadKey, errorOf(w.Reauthorize(w.ctx, session)))
		w.sweep()
		_, closed := w.inbox.closed.Load("socket")
		same(w, "closed", closed, true)
	})
}
