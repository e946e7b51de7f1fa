package main

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"
)

// capability is what every worker of a trip offers.
const capability = "echo"

// A caller gives a payload to a worker, and returns the worker's answer.
type caller func(payload []byte) []byte

// A round is one load on a fresh server. Its context ends when the load is over.
type round struct {
	shape
	ctx        context.Context
	server     *process
	background sync.WaitGroup

	workerKey, callerKey, readerKey string // if factbus has keys
}

// A team starts a round's workers, waits until they are ready, and returns how to connect one caller.
type team func(*round) func(number int) caller

// trips measures a payload's way from a caller to a separate worker and back, every write synced.
func trips() {
	var shapes []shape
	for _, idle := range []int{0, 1000} {
		for _, workers := range []int{1, 8, 64} {
			shapes = append(shapes, shape{clients: 64, bytes: 512, workers: workers, idle: idle})
		}
	}
	shapes = append(shapes, shape{clients: 1, bytes: 512, workers: 1}, shape{clients: 64, bytes: 32 << 10, workers: 8})
	t := compare(shapes,
		peer{name: "factbus", measure: tripRate(startFactbus, factbusTeam(goWorkers, goCaller))},
		peer{name: "JetStream", measure: tripRate(startJetStream, jetStreamTeam)},
		peer{name: "Redis", measure: tripRate(startRedis, redisTeam)},
		// Its rounds are long, and its database sets its pace whatever the fleet.
		peer{name: "Temporal dev", measure: tripRate(startTemporal, temporalTeam), skips: func(s shape) bool {
			return s.idle > 0 || s.clients > 1 && s.workers != 8
		}},
	)
	printTrips(t)
	withoutIdle := func(c cell) float64 {
		c.shape.idle = 0
		return t.figures[c]
	}
	t.derive(
		func(s shape) bool { return s.idle > 0 && withoutIdle(cell{s, t.peers[0].name}) > 0 },
		func(c cell) float64 { return t.figures[c] / withoutIdle(c) },
	).print("share of the rate that idle workers leave", 2)
}

func printTrips(t table) {
	t.print("trips a second", 0)
	t.derive(func(s shape) bool { return s.clients == 1 }, func(c cell) float64 { return 1000 / t.figures[c] }).print("mean ms a trip", 2)
}

func tripRate(start func() *process, hire team) func(shape) float64 {
	return func(s shape) float64 {
		ctx, end := context.WithTimeout(context.Background(), *duration+3*time.Minute) // so that a lost task fails the run
		r := &round{shape: s, ctx: ctx, server: start()}
		defer r.server.remove()
		defer r.background.Wait()
		defer end()
		connect := hire(r)
		var loads []load
		for number := range s.clients {
			call, payload := connect(number), payloads(s.bytes)
			loads = append(loads, func() int {
				sent := []byte(payload())
				if answer := call(sent); !bytes.Equal(answer, sent) {
					check(fmt.Errorf("sent %.80q, and got back %.80q", sent, answer))
				}
				return 1
			})
		}
		return rate(loads)
	}
}

// fleet gives the slots of each worker: 64 shared among the shape's workers, and one for each idle worker.
// The idle ones are workers like the rest, for whom there are too few callers.
func (r *round) fleet() (slots []int) {
	for range r.workers {
		slots = append(slots, 64/r.workers)
	}
	for range r.idle {
		slots = append(slots, 1)
	}
	return slots
}

// check is for what runs in the background, where the end of the round causes errors.
func (r *round) check(err error) {
	if r.ctx.Err() == nil {
		check(err)
	}
}

// atEnd runs stop when the load is over, before the server is killed.
func (r *round) atEnd(stop func()) {
	r.background.Go(func() {
		<-r.ctx.Done()
		stop()
	})
}

func (r *round) waitUntil(ready func() bool) {
	for !ready() {
		check(r.ctx.Err())
		time.Sleep(10 * time.Millisecond)
	}
}
