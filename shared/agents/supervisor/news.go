package supervisor

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

// watching calls do while a socket brings the news of the run's facts. A watcher's socket also hears of failed attempts.
func (r *Run) watching(ctx context.Context, do func(context.Context) (protocol.Draft, error)) (protocol.Draft, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	events, err := r.bus.Watch(ctx, protocol.Filter{DomainInterests: tag(r.ID), ExcludeSuperseded: new(false)})
	if err != nil {
		return protocol.Draft{}, err
	}
	go func() {
		for event := range events.C {
			if f := event.Fact; f != nil && f.ID == r.ID && f.State == protocol.Dead {
				stop(failure("the run is dead (%s)", f.DeadReason))
			}
			r.tasks.hear(event)
		}
		stop(events.Err())
	}()
	answer, err := do(ctx)
	if errors.Is(err, context.Canceled) {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return answer, err
}

// tasks hands the socket's news to the goroutines that wait.
type tasks struct {
	mu      sync.Mutex
	awaited map[string]*awaited
}

type awaited struct {
	news   chan struct{}
	heard  *protocol.Fact // the latest state
	missed bool           // the socket was away
}

func (t *tasks) expect(id string) <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.awaited == nil {
		t.awaited = map[string]*awaited{}
	}
	t.awaited[id] = &awaited{news: make(chan struct{}, 1)}
	return t.awaited[id].news
}

func (t *tasks) hear(event protocol.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if event.Type == client.Reconnected {
		for _, a := range t.awaited {
			a.missed = true
			a.wake()
		}
	}
	if event.Fact == nil {
		return
	}
	if a := t.awaited[event.Fact.ID]; a != nil && (a.heard == nil || event.Fact.Version > a.heard.Version) {
		a.heard = event.Fact
		a.wake()
	}
}

func (a *awaited) wake() {
	if len(a.news) == 0 {
		a.news <- struct{}{}
	}
}

func (t *tasks) take(id string) (heard *protocol.Fact, missed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := t.awaited[id]
	missed, a.missed = a.missed, false
	return a.heard, missed
}

func (t *tasks) forget(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.awaited, id)
}

func (t *tasks) unfinished() map[string]bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	ids := map[string]bool{}
	for id := range t.awaited {
		ids[id] = true
	}
	return ids
}
