package bus_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"factbus/shared/core/audience"
	"factbus/shared/core/backup"
	"factbus/shared/core/bus"
	"factbus/shared/core/report"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
	"factbus/shared/store/pebblestore"
	"factbus/shared/store/storetest"
	"factbus/shared/support/jsonio"
	"factbus/shared/transport/frames"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Cleanup(func())
	Context() context.Context
	Fatalf(string, ...any)
}

// A world is a bus on a real store in memory, with a clock, a feed and a sweeper that move only when told.
type world struct {
	*bus.Bus
	bus.Admin
	report.Reporter
	t      failer
	ctx    context.Context
	config bus.Config
	pebble *pebblestore.Store
	store  *storetest.Unruly
	inbox  *inbox

	micros     atomic.Int64
	sweepEvery time.Duration
	sinceSweep time.Duration
	feed       chan []store.Change
	claws      []*claw
}

func newWorld(t failer, options ...func(*world)) *world {
	w := &world{t: t, ctx: t.Context(), inbox: new(inbox), sweepEvery: time.Second, feed: make(chan []store.Change, 1<<14)}
	w.micros.Store(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro())
	w.pebble = must(pebblestore.OpenOn(vfs.NewMem(), ""))
	t.Cleanup(func() { _ = w.pebble.Close() })
	w.store = &storetest.Unruly{Store: w.pebble, Now: w.now}
	w.config = bus.Config{Keyless: true, Store: w.store, Policy: rules.DefaultPolicy(), Sockets: w.inbox, Now: w.now, Log: slog.New(slog.DiscardHandler)}
	w.config.Policy.PublishRate, w.config.HoldsSockets, w.config.StartAhead = 0, true, 1500*time.Millisecond
	w.config.DownAfter = 1000 * day // so that a jump is time in which the bus ran
	for _, option := range options {
		option(w)
	}
	feed := must(w.pebble.Changes(w.ctx))
	go func() {
		for changes := range feed {
			w.feed <- changes
		}
	}()
	w.open()
	return w
}

func (w *world) open() {
	w.Bus = must(bus.Open(w.ctx, w.config))
	w.Admin = must(w.Operator().Admin())
	w.Reporter = report.For(w.Reader)
}

func (w *world) Export(ctx context.Context, to io.Writer) error {
	return backup.Export(ctx, w.Admin, to)
}

func (w *world) Import(ctx context.Context, from io.Reader) (backup.Counts, error) {
	return backup.Import(ctx, w.Admin, from)
}

// Hear answers a socket's frame.
func (w *world) Hear(ctx context.Context, s bus.Session, frame []byte) (*audience.Subscriber, error) {
	return frames.Handler{Bus: w.Bus, Sockets: w.inbox}.Handle(ctx, s, frames.Read(frame))
}

// onAWS gives a world the lag, the thrift and the slow sweeper of the stack.
func onAWS(w *world) {
	w.store.Lag, w.sweepEvery, w.config.SeenEvery = time.Second, time.Minute, 75*time.Second
	w.config.HoldsSockets, w.config.StartAhead = false, 75*time.Second
}

func inBothHomes(t *testing.T, test func(*testing.T, ...func(*world))) {
	t.Run("on one machine", func(t *testing.T) { test(t) })
	t.Run("on AWS", func(t *testing.T) { test(t, onAWS) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// now moves a microsecond with each reading, as no two things happen at one instant.
func (w *world) now() time.Time { return time.UnixMicro(w.micros.Add(1)) }

func (w *world) jump(d time.Duration) { w.micros.Add(d.Microseconds()) }

// restart brings the bus up again after a time down. Its sockets and the changes not yet announced are lost.
func (w *world) restart(down time.Duration) {
	must(0, w.NoteRunning(w.ctx))
	w.changes()
	w.jump(down)
	for _, s := range w.inbox.audience.In("").All() {
		w.inbox.audience.Remove(s.Socket)
	}
	w.config.Restarted = true
	w.open()
}

// changes returns all that was committed since it was last called.
func (w *world) changes() (changes []store.Change) {
	const marker = "marker"
	version := must(w.pebble.Get(w.ctx, marker))[0].Version
	must(0, w.pebble.Commit(w.ctx, store.Write{Key: marker, Expect: version, Value: []byte{0}}))
	isMarker := func(c store.Change) bool { return c.Key == marker }
	for !slices.ContainsFunc(changes, isMarker) { // a waiting request's commit may follow it in the same group
		changes = append(changes, <-w.feed...)
	}
	return slices.DeleteFunc(changes, isMarker)
}

// settle runs the feed until nothing more follows.
func (w *world) settle() {
	for changes := w.changes(); len(changes) > 0; changes = w.changes() {
		must(0, w.RunFollowUps(w.ctx, must(w.Announce(w.ctx, changes))))
	}
}

// pass lets time go by. The sweeper runs at its pace, and each claw with a socket sends its heartbeats.
func (w *world) pass(d time.Duration) {
	for w.settle(); d > 0; d -= time.Second {
		w.jump(min(d, time.Second))
		for _, c := range w.claws {
			if c.beating && w.now().Unix()%30 == 0 {
				must(w.Hear(w.ctx, c.session, []byte(`{"action":"heartbeat"}`)))
			}
		}
		if w.sinceSweep += time.Second; w.sinceSweep >= w.sweepEvery {
			w.sweep()
		}
	}
}

func (w *world) sweep() {
	w.sinceSweep = 0
	must(0, w.Sweep(w.ctx))
	must(0, w.Prune(w.ctx))
	w.settle()
}

func (w *world) fact(id string) *protocol.Fact {
	w.t.Helper()
	fact, err := w.Fact(w.ctx, id, 0)
	if err != nil {
		w.t.Fatalf("read fact %s: %v", id, err)
	}
	return fact
}

// expect checks a fact's state, given as "state" or "dead: reason".
func (w *world) expect(id, want string) {
	w.t.Helper()
	fact := w.fact(id)
	got := string(fact.State)
	if fact.DeadReason != "" {
		got += ": " + string(fact.DeadReason)
	}
	if got != want {
		w.t.Fatalf("the fact is %s, want %s", got, want)
	}
}

func (w *world) refused(want refusal.Code, err error) {
	w.t.Helper()
	if got := refusal.CodeOf(err); got != want || want == "" && err != nil {
		w.t.Fatalf("got %q (%v), want %q", got, err, want)
	}
}

func (w *world) ok(err error) {
	w.t.Helper()
	w.refused("", err)
}

func same[T any](w *world, what string, got, want T) {
	w.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func ids(facts []*protocol.Fact) (ids []string) {
	for _, fact := range facts {
		ids = append(ids, fact.ID)
	}
	return ids
}

// inbox stands in for the sockets, and keeps what each was sent.
type inbox struct {
	audience audience.Spaces
	mu       sync.Mutex
	events   map[string][]protocol.Event
	closed   sync.Map // by socket
}

func (in *inbox) Subscribe(_ context.Context, s *audience.Subscriber, _ []byte) error {
	in.audience.Add(s)
	return nil
}

func (in *inbox) Audience(context.Context) (*audience.Spaces, error) { return &in.audience, nil }

func (in *inbox) Close(_ context.Context, socket string) error {
	in.audience.Remove(socket)
	in.closed.Store(socket, true)
	return nil
}

func (in *inbox) Send(_ context.Context, socket string, frame []byte) error {
	var event protocol.Event
	err := jsonio.Decode(frame, &event)
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.events == nil {
		in.events = map[string][]protocol.Event{}
	}
	in.events[socket] = append(in.events[socket], event)
	return err
}

func (in *inbox) Post(ctx context.Context, deliveries []bus.Delivery) error {
	for _, d := range deliveries {
		for _, socket := range d.Sockets {
			if _, closed := in.closed.Load(socket); !closed {
				must(0, in.Send(ctx, socket, d.Frame))
			} else if d.Undelivered != nil {
				d.Undelivered(ctx)
			}
		}
	}
	return nil
}

// take removes and returns a socket's events of one type.
func (in *inbox) take(socket string, eventType protocol.EventType) (taken []protocol.Event) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if events := in.events[socket]; events != nil {
		in.events[socket] = slices.DeleteFunc(events, func(e protocol.Event) bool {
			if e.Type == eventType {
				taken = append(taken, e)
			}
			return e.Type == eventType
		})
	}
	return taken
}
