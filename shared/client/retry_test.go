package client_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"factbus/shared/client"
	"factbus/shared/core/rules"
	"factbus/shared/host/server"
	"factbus/shared/protocol"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func startBus() (url string, stop func()) {
	dir := must(os.MkdirTemp("", "factbus-example-"))
	ctx, cancel := context.WithCancel(context.Background())
	bus := must(server.Start(ctx, server.Config{Listen: "127.0.0.1:0", Storage: server.Storage{Dir: dir}, Policy: rules.DefaultPolicy()}))
	stopped := make(chan error)
	go func() { stopped <- bus.Run(ctx) }()
	return bus.URL, func() {
		cancel()
		must(0, errors.Join(<-stopped, os.RemoveAll(dir)))
	}
}

// lossy returns a client whose next answer is lost, after the bus has acted, whenever lose is set.
func lossy(t *testing.T) (bus *client.Client, lose *atomic.Bool) {
	address, stop := startBus()
	t.Cleanup(stop)
	lose = new(atomic.Bool)
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(address)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if lose.Swap(false) {
			forward.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return must(client.New(proxy.URL, "")), lose
}

func TestWritesWhoseAnswersAreLostHappenOnce(t *testing.T) {
	bus, lose := lossy(t)
	ctx := t.Context()
	claw := must(bus.Connect(ctx, protocol.ConnectRequest{Name: "c"}))
	lose.Store(true)
	task := must(claw.Publish(ctx, protocol.Draft{Type: "job"}))
	lose.Store(true)
	claim := must(claw.Claim(ctx, task.ID, 0))
	lose.Store(true)
	must(claim.Resolve(ctx, protocol.Draft{Type: "job.result"}))
	if facts := must(client.Collect(bus.Query(ctx, protocol.Query{}), -1)); len(facts) != 2 || claim.Attempt != 1 {
		t.Errorf("there are %d facts and %d attempts, want a task, its result and one attempt", len(facts), claim.Attempt)
	}
}

func TestClaimNextIsNotRepeated(t *testing.T) {
	bus, lose := lossy(t)
	ctx := t.Context()
	claw := must(bus.Connect(ctx, protocol.ConnectRequest{Name: "c", MaxClaims: new(2)}))
	for range 2 { // equal drafts are still two facts
		must(claw.Publish(ctx, protocol.Draft{Type: "job"}))
	}
	lose.Store(true)
	if _, _, err := claw.ClaimNext(ctx, 0); !errors.Is(err, client.ErrAway) {
		t.Errorf("got %v, want ErrAway", err)
	}
	if waiting := must(client.Collect(bus.Query(ctx, protocol.Query{State: protocol.Published}), -1)); len(waiting) != 1 {
		t.Errorf("%d tasks still wait, want 1", len(waiting))
	}
}

func TestAnErrorShowsNoKey(t *testing.T) {
	address, stop := startBus()
	stop()
	bus := must(client.New(address+"/k/the-secret", ""))
	bus.FirstPatience = 0
	if _, err := bus.Stats(t.Context()); !errors.Is(err, client.ErrAway) || strings.Contains(err.Error(), "the-secret") {
		t.Errorf("got %v", err)
	}
}
