package bus_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"factbus/shared/protocol"
)

// next starts a request that waits for work, and returns how to get the id of the task that it won, or "".
func (c *claw) next() (outcome func() string) {
	won := make(chan string, 1)
	go func() {
		if fact := must(c.w.Next(c.w.ctx, protocol.NextRequest{ClaimRequest: protocol.ClaimRequest{Credentials: c.Credentials}, WaitSeconds: 20})); fact != nil {
			won <- fact.ID
		}
		close(won)
	}()
	return func() string { return <-won }
}

func TestAWaiterThatTakesAnotherTaskPassesItsCallOn(t *testing.T) {
	for range 20 { // which waiter is called first is left to chance
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t)
			generalist, specialist, publisher := w.connect(1, "*").next(), w.connect(1, "plain").next(), w.connect(1)
			synctest.Wait()
			plain := publisher.publish(protocol.Draft{Type: "plain"})
			urgent := publisher.publish(protocol.Draft{Type: "urgent", Priority: new(0)})
			w.settle()
			same(w, "the tasks won", []string{generalist(), specialist()}, []string{urgent, plain})
		})
	}
}

func TestATaskWakesOneOfManyWaiters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		count := new(counter)
		w := newWorld(t, count.watch)
		var outcomes []func() string
		for range 50 {
			outcomes = append(outcomes, w.connect(1).next())
		}
		synctest.Wait()
		task := w.connect(1).task()
		w.settle()
		var won []string
		for _, outcome := range outcomes {
			won = append(won, outcome())
		}
		same(w, "won", strings.Join(won, ""), task)
		same(w, "looks at the queue", count.reads["queue scan"], 1)
	})
}

func TestAWaiterWakesFromTheFeedWithoutPolling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		c, start := w.connect(1), time.Now()
		go w.Follow(w.ctx, must(w.pebble.Changes(w.ctx)))
		won := c.next()
		time.Sleep(time.Second)
		task := c.task()
		same(w, "won", won(), task)
		same(w, "won after", time.Since(start), time.Second)

		time.AfterFunc(time.Second, func() { must(0, c.resolve(task)) })
		same(w, "state", must(w.Fact(w.ctx, task, 20)).State, protocol.Resolved)
		same(w, "resolved after", time.Since(start), 2*time.Second)
	})
}
