package main

import "fmt"

// measure returns one run of a shape against a fresh server.
func measure(start func() *process, clients func(*process, shape) []client, s shape) func() float64 {
	return func() float64 {
		server := start()
		defer server.remove()
		return rate(clients(server, s))
	}
}

// cycles measures tasks that are published, claimed and resolved, each step acknowledged and synced.
func cycles() {
	fmt.Printf("\n%-36s %9s %9s %9s %9s %12s %8s %10s\n", "cycles a second", "factbus", "JetStream", "Redis", "ceiling", "÷ JetStream", "÷ Redis", "÷ ceiling")
	for _, s := range []shape{{clients: 64, bytes: 512}, {clients: 64, bytes: 512, pull: true}, {clients: 1, bytes: 512}, {clients: 64, bytes: 32 << 10}} {
		r := inTurns(
			measure(startFactbus, httpClients, s), measure(startJetStream, jetStreamClients, s),
			measure(startRedis, redisClients, s), measure(startCeiling, httpClients, s),
		)
		fmt.Printf("%-36s %9.0f %9.0f %9.0f %9.0f %12.2f %8.2f %10.2f\n",
			s, r[0], r[1], r[2], r[3], r[0]/r[1], r[0]/r[2], r[0]/r[3])
	}
	single, batched := shape{clients: 64, bytes: 512}, shape{clients: 64, bytes: 512, batch: 100}
	r := inTurns(measure(startFactbus, httpClients, batched), measure(startRedis, redisClients, single), measure(startRedis, redisClients, batched))
	fmt.Printf("/batch of 100: factbus %.0f; Redis %.0f one at a time (ratio %.2f) and %.0f pipelined (ratio %.2f)\n", r[0], r[1], r[0]/r[1], r[2], r[0]/r[2])
}
