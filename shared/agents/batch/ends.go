package batch

import (
	"context"
	"slices"
	"sync"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

// ends hands the events of one socket to the many tasks that wait on it.
type ends struct {
	events *client.Events
	lost   chan struct{} // closes when the socket is gone for good

	mu      sync.Mutex
	watches map[string]*watch
}

type watch struct {
	started func()
	results []*protocol.Fact
	// news brings the task once it has ended, or nil if events may have been missed.
	news chan *protocol.Fact
}

func listen(ctx context.Context, claw *client.Claw) (*ends, error) {
	events, err := claw.Subscribe(ctx)
	if err != nil {
		return nil, err
	}
	e := &ends{events: events, lost: make(chan struct{}), watches: map[string]*watch{}}
	go func() {
		defer close(e.lost)
		for event := range events.C {
			e.route(event)
		}
	}()
	return e, nil
}

func (e *ends) watch(id string, started func()) *watch {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.watches[id] = &watch{started: started, news: make(chan *protocol.Fact, 1)}
	return e.watches[id]
}

func (e *ends) forget(id string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.watches, id)
}

func (e *ends) route(event protocol.Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	f := event.Fact
	switch {
	case event.Type == client.Reconnected:
		for _, w := range e.watches {
			w.tell(nil)
		}
	case f == nil:
	case e.watches[f.ID] != nil && f.State.Ended():
		e.watches[f.ID].tell(e.watches[f.ID].withResults(f))
	case e.watches[f.ID] != nil && f.Attempt > 0:
		e.watches[f.ID].started()
	case e.watches[f.ParentID] != nil && len(e.watches[f.ParentID].results) < protocol.MaxResults:
		e.watches[f.ParentID].results = append(e.watches[f.ParentID].results, f)
	}
}

// tell drops the news if some is unread. That is an end already, or leads to a read which finds it.
func (w *watch) tell(ended *protocol.Fact) {
	select {
	case w.news <- ended:
	default:
	}
}

// withResults spares reading the results, if they were heard.
func (w *watch) withResults(task *protocol.Fact) *protocol.Fact {
	if slices.EqualFunc(w.results, task.ResultIDs, func(result *protocol.Fact, id string) bool { return result.ID == id }) {
		task.Results = w.results
	}
	return task
}

func (e *ends) await(ctx context.Context, w *watch, read func() (*protocol.Fact, error)) (task *protocol.Fact, err error) {
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-e.lost:
			return nil, e.events.Err()
		case task = <-w.news:
		}
		if task == nil {
			task, err = read()
		}
		if err != nil || task.State.Ended() {
			return task, err
		}
		if task.Attempt > 0 {
			w.started()
		}
	}
}
