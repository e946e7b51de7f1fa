package bus_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

const limitedTasks, limitedTo = 4, 2

// limited is the model: some tasks under one limit, for workers with a slot each.
type limited struct {
	holders, attempts [limitedTasks]int // a worker's number is never 0
	paused            bool
}

type limitCall struct {
	verb         string
	worker, task int
}

// granted is the task that a call got. Its attempt is 0 if there was none.
type granted struct{ task, attempt int }

func (l limited) step(c limitCall, out granted) (bool, limited) {
	free := func(task int) bool {
		running := len(slices.DeleteFunc(slices.Clone(l.holders[:]), func(holder int) bool { return holder == 0 }))
		return !l.paused && running < limitedTo && l.holders[task] == 0 && !slices.Contains(l.holders[:], c.worker)
	}
	switch {
	case c.verb == "pause", c.verb == "resume":
		l.paused = c.verb == "pause"
		return true, l
	case c.verb == "release":
		held := l.holders[c.task] == c.worker
		l.holders[c.task] = 0
		return held, l
	case out.attempt == 0: // a search reads one task after another, so it may miss one that comes free meanwhile
		return c.verb != "claim" || !free(c.task), l
	}
	allowed := free(out.task)
	l.holders[out.task] = c.worker
	l.attempts[out.task]++
	return allowed && out.attempt == l.attempts[out.task], l
}

func checkLimitHistory(t *testing.T, seed uint64, options ...func(*world)) {
	const clients, callsEach = 5, 16
	w := newWorld(t, options...)
	caller, d := w.connect(1, "nothing"), needing("x")
	d.MaxAttempts = new(1000)
	must(w.SetLimit(w.ctx, "x", protocol.LimitRequest{Concurrency: new(limitedTo)}))
	var workers []*claw
	for range clients {
		workers = append(workers, w.worker(1, "x"))
	}
	var tasks []string
	for range limitedTasks { // no feed runs, so a worker is assigned one only when it says that it is ready
		tasks = append(tasks, caller.publish(d))
	}
	history := make([][]porcupine.Operation, clients)
	var ticks atomic.Int64
	var racing sync.WaitGroup
	for i, worker := range workers {
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		racing.Go(func() {
			var held granted
			for range callsEach {
				verbs := []string{"claim", "claim", "next", "next", "ready", "ready", "ready", "pause", "resume", "resume", "resume"}
				c := limitCall{verbs[random.IntN(len(verbs))], 1 + i, random.IntN(limitedTasks)}
				if held.attempt > 0 {
					c.verb, c.task = "release", held.task
				}
				began := ticks.Add(1)
				out, err := worker.underLimit(c, tasks)
				if err != nil && (c.verb == "release" || refusal.CodeOf(err).Status() != 409) {
					t.Error(err)
				}
				history[i] = append(history[i], porcupine.Operation{ClientId: i, Input: c, Call: began, Output: out, Return: ticks.Add(1)})
				held = out
			}
		})
	}
	racing.Wait()
	model := porcupine.Model{
		Init: func() any { return limited{} },
		Step: func(state, c, out any) (bool, any) { return state.(limited).step(c.(limitCall), out.(granted)) },
	}
	if all := slices.Concat(history...); !porcupine.CheckOperations(model, all) {
		t.Fatalf("history %d is not linearizable: %+v", seed, all)
	}
}

func (c *claw) underLimit(call limitCall, tasks []string) (granted, error) {
	w, claim := c.w, protocol.ClaimRequest{Credentials: c.Credentials}
	var got *protocol.Fact
	var err error
	switch call.verb {
	case "claim":
		receipt, err := w.Claim(w.ctx, tasks[call.task], claim)
		return granted{call.task, receipt.Attempt}, err
	case "release":
		return granted{}, c.release(tasks[call.task])
	case "next":
		got, err = w.Next(w.ctx, protocol.NextRequest{ClaimRequest: claim})
	case "ready":
		c.say(protocol.Ready)
		for _, e := range w.inbox.take(c.session.Socket, protocol.FactAssigned) {
			got = e.Fact
		}
	default:
		_, err = w.SetLimit(w.ctx, "x", protocol.LimitRequest{Paused: new(call.verb == "pause")})
	}
	if got == nil {
		return granted{}, err
	}
	return granted{slices.Index(tasks, got.ID), got.Attempt}, err
}
