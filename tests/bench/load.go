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

// A shape is a load that every peer can take.
type shape struct {
	clients int
	bytes   int
	pull    bool // factbus's clients take the next task, and not their own by its id
	batch   int  // cycles in each round trip; 0 for one command at a time
}

func (s shape) String() string {
	return fmt.Sprintf("%d clients, %d bytes", s.clients, s.bytes) + map[bool]string{true: ", /claims/next"}[s.pull]
}

// A client runs some cycles, and says how many.
type client func() int

// rate runs the clients side by side, and returns cycles a second after a warm-up.
func rate(clients []client) float64 {
	var done atomic.Int64
	var stop atomic.Bool
	var load sync.WaitGroup
	for _, c := range clients {
		load.Go(func() {
			for !stop.Load() {
				done.Add(int64(c()))
			}
		})
	}
	time.Sleep(*duration / 4)
	before, start := done.Load(), time.Now()
	time.Sleep(*duration)
	cycles, took := done.Load()-before, time.Since(start)
	stop.Store(true)
	load.Wait()
	return float64(cycles) / took.Seconds()
}

// inTurns runs each measure once a round, so that a machine that drifts treats them alike, and returns their medians.
func inTurns(measures ...func() float64) []float64 {
	samples := make([][]float64, len(measures))
	for range *rounds {
		for i, measure := range measures {
			samples[i] = append(samples[i], measure())
		}
	}
	medians := make([]float64, len(measures))
	for i := range medians {
		medians[i] = percentile(samples[i], 50)
	}
	return medians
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
