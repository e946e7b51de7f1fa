package hub

import (
	"slices"
	"sync"
	"time"
)

// A crew runs functions on goroutines that it keeps for a while, since growing a new one's stack costs as much as a small operation.
type crew struct {
	mu      sync.Mutex
	idle    []chan func() // the last to have worked comes last
	stopped bool
	busy    sync.WaitGroup
}

const longestIdle = time.Second

// Go runs a function aside, and reports false if the crew has stopped.
func (c *crew) Go(job func()) bool {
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

func (c *crew) work(job func()) {
	jobs := make(chan func(), 1)
	leave := time.AfterFunc(longestIdle, func() { c.dismiss(jobs) })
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
func (c *crew) dismiss(jobs chan func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.Index(c.idle, jobs); i >= 0 {
		c.idle = slices.Delete(c.idle, i, i+1)
		close(jobs)
	}
}

// stop refuses new functions. Those under way are counted in busy.
func (c *crew) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, jobs := range c.idle {
		close(jobs)
	}
	c.stopped, c.idle = true, nil
}
