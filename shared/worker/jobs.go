package worker

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"factbus/shared/protocol"
)

// attempt names one claim on one task.
type attempt struct {
	fact   string
	number int
}

// jobs are a worker's claims. They are safe for concurrent use.
type jobs struct {
	mu       sync.Mutex
	held     map[attempt]*job
	handling []*job        // those whose handlers run
	freed    chan struct{} // closed when a handler returns
	ended    *lru.Cache[attempt, struct{}]
}

func newJobs() *jobs {
	ended, _ := lru.New[attempt, struct{}](1024) // it fails only on a size under 1
	return &jobs{held: map[attempt]*job{}, ended: ended}
}

// add reports false for an assignment that has come before.
func (js *jobs) add(j *job) bool {
	js.mu.Lock()
	defer js.mu.Unlock()
	if js.held[j.attempt()] != nil || js.ended.Contains(j.attempt()) {
		return false
	}
	js.held[j.attempt()] = j
	return true
}

func (js *jobs) remove(j *job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	delete(js.held, j.attempt())
	js.ended.Add(j.attempt(), struct{}{})
}

func (js *jobs) each(visit func(*job)) {
	js.mu.Lock()
	defer js.mu.Unlock()
	for _, j := range js.held {
		visit(j)
	}
}

// stopLost stops the job, if any, whose claim this state of a fact shows to be over.
func (js *jobs) stopLost(f *protocol.Fact) {
	js.each(func(j *job) {
		if j.claim.FactID == f.ID && (f.Attempt > j.claim.Attempt || f.Attempt == j.claim.Attempt && f.State != protocol.Claimed) {
			j.stop(fmt.Errorf("%w: the task is now %s", errLost, cmp.Or(string(f.DeadReason), string(f.State))))
		}
	})
}

// enter waits until a handler may run. The bus frees a slot as soon as a claim is over, when its handler may not have returned yet.
// A job in a borrowed slot is sure to find more handlers than slots, so it waits only for those that have been stopped.
func (js *jobs) enter(j *job, slots int) error {
	for {
		js.mu.Lock()
		taken := 0
		for _, other := range js.handling {
			if !j.borrowed || other.working.Err() != nil {
				taken++
			}
		}
		if taken < slots {
			js.handling = append(js.handling, j)
			js.mu.Unlock()
			return nil
		}
		if js.freed == nil {
			js.freed = make(chan struct{})
		}
		freed := js.freed
		js.mu.Unlock()
		select {
		case <-freed:
		case <-j.working.Done():
			return j.working.Err()
		}
	}
}

func (js *jobs) leave(j *job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	i := slices.Index(js.handling, j)
	js.handling = slices.Delete(js.handling, i, i+1)
	if js.freed != nil {
		close(js.freed)
		js.freed = nil
	}
}
