package worker_test

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"factbus/shared/client"
	"factbus/shared/core/rules"
	"factbus/shared/host/server"
	"factbus/shared/protocol"
	"factbus/shared/worker"
	"factbus/tests/harness/drive"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A rig is a real bus on loopback, and a caller.
type rig struct {
	*client.Client
	t       *testing.T
	dir     string
	caller  *client.Claw
	stopBus func()
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t: t, dir: t.TempDir()}
	r.Client = must(client.New(r.serve("127.0.0.1:0"), ""))
	t.Cleanup(func() { r.stopBus() })
	r.caller = must(r.Connect(t.Context(), protocol.ConnectRequest{Name: "caller", Filter: client.OwnFactsOnly()}))
	return r
}

func (r *rig) serve(address string) (url string) {
	bus := must(server.Start(r.t.Context(), server.Config{Listen: address, Storage: server.Storage{Dir: r.dir}, Policy: rules.DefaultPolicy()}))
	r.stopBus = background(r.t, bus.Run)
	return bus.URL
}

func (r *rig) restart() {
	r.stopBus()
	r.serve(strings.TrimPrefix(r.URL(), "http://"))
}

// background runs a function until stop is called, which waits for it.
func background(t *testing.T, run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- run(ctx) }()
	return sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
}

var offer = protocol.Filter{CapabilityOffer: []string{"x"}}

func (r *rig) work(config worker.Config, handle worker.HandlerFunc) (stop func()) {
	config.Name, config.Filter = "worker", offer
	stop = background(r.t, func(ctx context.Context) error { return worker.Run(ctx, r.Client, config, handle) })
	r.t.Cleanup(stop)
	return stop
}

func (r *rig) give(d protocol.Draft) string {
	if d.Type == "" {
		d.Type = "job"
	}
	d.Kind, d.NeedCapabilities = protocol.Request, offer.CapabilityOffer
	return must(r.caller.Publish(r.t.Context(), d)).ID
}

func (r *rig) await(id string, state protocol.State) (f *protocol.Fact) {
	r.t.Helper()
	drive.Eventually(r.t, "the task is "+string(state), func() bool {
		f = must(r.Fact(r.t.Context(), id))
		return f.State == state || f.State.Ended()
	})
	if f.State != state {
		r.t.Fatalf("the task is %s, want %s: %s", f.State, state, f.LastError)
	}
	return f
}

func done(context.Context, *worker.Task) (protocol.JSON, error) { return protocol.JSON(`{}`), nil }

// A call is a handler that runs until the test tells it how to end.
type call struct {
	*worker.Task
	ctx context.Context
	end chan<- error
}

// byHand returns a handler, and its calls as they start.
func (r *rig) byHand() (worker.HandlerFunc, <-chan call) {
	calls := make(chan call, 100)
	return func(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
		end := make(chan error)
		calls <- call{task, ctx, end}
		select {
		case err := <-end:
			return protocol.JSON(`{}`), err
		case <-r.t.Context().Done():
			return nil, r.t.Context().Err()
		}
	}, calls
}
