package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A shape is a row of a table.
type shape struct {
	clients int // the callers of a trip, the clients of a cycle, or the subscribers of a broadcast
	bytes   int
	workers int  // of a trip
	idle    int  // workers beyond those
	pull    bool // factbus's clients take the next task, and not their own by its id
	batch   int  // cycles in each round trip; 0 for one command at a time
}

func (s shape) String() string {
	name := fmt.Sprintf("clients=%d bytes=%d", s.clients, s.bytes)
	if s.workers > 0 {
		name += fmt.Sprint(" workers=", s.workers)
	}
	if s.idle > 0 {
		name += fmt.Sprint(" idle=", s.idle)
	}
	if s.batch > 0 {
		name += fmt.Sprint(" batch=", s.batch)
	}
	if s.pull {
		name += " /claims/next"
	}
	return name
}

// A load runs some trips or cycles, and says how many.
type load func() int

// rate repeats the loads side by side, and returns how many they run in a second.
// The warm-up lasts until each has run once. A server too slow to finish one more for each of them gets longer.
func rate(loads []load) float64 {
	var done atomic.Int64
	var stop atomic.Bool
	var warm, all sync.WaitGroup
	warm.Add(len(loads))
	for _, run := range loads {
		all.Go(func() {
			run()
			warm.Done()
			for !stop.Load() {
				done.Add(int64(run()))
			}
		})
	}
	warm.Wait()
	time.Sleep(*duration / 4)
	before, start := done.Load(), time.Now()
	time.Sleep(*duration)
	for done.Load()-before < int64(len(loads)) {
		time.Sleep(10 * time.Millisecond)
	}
	count, took := done.Load()-before, time.Since(start)
	stop.Store(true)
	all.Wait()
	return float64(count) / took.Seconds()
}

// inTurns runs each measure once a round, so that a machine that drifts treats them alike, and returns their medians.
func inTurns(measures ...func() float64) []float64 { return medians(*rounds, measures...) }

func medians(turns int, measures ...func() float64) []float64 {
	samples := make([][]float64, len(measures))
	for range turns {
		for i, measure := range measures {
			samples[i] = append(samples[i], measure())
		}
	}
	middle := make([]float64, len(measures))
	for i := range middle {
		middle[i] = percentile(samples[i], 50)
	}
	return middle
}

func percentile(samples []float64, p int) float64 {
	return slices.Sorted(slices.Values(samples))[len(samples)*p/100]
}

func milliseconds(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

// payloads returns a source of JSON objects of an exact size. Their words are random, so that no store gains by compressing them.
func payloads(size int) func() string {
	var text strings.Builder
	for text.Len() < size+1<<16 {
		fmt.Fprintf(&text, "%x ", rand.Uint64()>>rand.N(56))
	}
	return func() string {
		start := rand.N(1 << 16)
		return `{"text":"` + text.String()[start:start+size-len(`{"text":""}`)] + `"}`
	}
}
