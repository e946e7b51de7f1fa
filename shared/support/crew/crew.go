// Package crew runs functions on goroutines that it keeps for a while, since growing a new one's stack costs as much as a small operation.
package crew

import (
	"slices"
	"sync"
	"time"
)

const longestIdle = time.Second

// Crew is safe for concurrent use. Its zero value is ready.
type Crew struct {
	mu      sync.Mutex
	idle    []chan func() // the last to have worked comes last
	stopped bool
	busy    sync.WaitGroup
}

// Go runs a function aside, and reports false if the crew has stopped.
func (c *Crew) Go(job func()) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopped {
		return false
	}
	c.busy.Add(1)
	if last := len(c.idle) - 1; last >= 0 {
		c.idle[last] <- job
		c.idle = c.idle[:last]
	} else {
		go c.work(job)
	}
	return true
}

func (c *Crew) work(job func()) {
	jobs := make(chan func(), 1)
	leave := time.AfterFunc(longestIdle, func() { c.dismiss(jobs) })
	defer leave.Stop()
	for ; job != nil; job = <-jobs {
		job()
		c.mu.Lock()
		if c.stopped {
			close(jobs)
		} else {
			c.idle = append(c.idle, jobs)
		}
		c.mu.Unlock()
		leave.Reset(longestIdle)
		c.busy.Done()
	}
}

// dismiss ends a goroutine if it is idle.
func (c *Crew) dismiss(jobs chan func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.Index(c.idle, jobs); i >= 0 {
		c.idle = slices.Delete(c.idle, i, i+1)
		close(jobs)
	}
}

// Stop refuses new functions. The channel closes when those under way have returned.
func (c *Crew) Stop() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, jobs := range c.idle {
		close(jobs)
	}
	c.stopped, c.idle = true, nil
	done := make(chan struct{})
	go func() {
		c.busy.Wait()
		close(done)
	}()
	return done
}
