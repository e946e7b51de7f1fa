package main

import (
	"context"

	"factbus/shared/protocol"
)

// cycles measures tasks that one client publishes, claims and resolves, each step acknowledged and synced.
func cycles() {
	batched := func(s shape) bool { return s.batch > 0 }
	compare(
		[]shape{
			{clients: 1, bytes: 512}, {clients: 8, bytes: 512}, {clients: 64, bytes: 512}, {clients: 256, bytes: 512},
			{clients: 64, bytes: 4 << 10}, {clients: 64, bytes: 32 << 10}, {clients: 64, bytes: 512, pull: true}, {clients: 64, bytes: 512, batch: 100},
		},
		peer{name: "factbus", measure: cycleRate(startFactbus, factbusClients)},
		peer{name: "JetStream", measure: cycleRate(startJetStream, jetStreamClients), skips: batched},
		peer{name: "Redis", measure: cycleRate(startRedis, redisClients)},
		peer{name: "ceiling", measure: cycleRate(startCeiling, factbusClients), skips: func(s shape) bool { return s.batch > 0 || s.pull }},
	).print("cycles a second", 0)
}

func cycleRate(start func() *process, clients func(*process, shape) []load) func(shape) float64 {
	return func(s shape) float64 {
		server := start()
		defer server.remove()
		return rate(clients(server, s))
	}
}

func factbusClients(server *process, s shape) (clients []load) {
	for range s.clients {
		if s.batch > 0 {
			clients = append(clients, batchClient(server, s))
		} else {
			clients = append(clients, goClient(server, s))
		}
	}
	return clients
}

func goClient(server *process, s shape) load {
	ctx, payload := context.Background(), payloads(s.bytes)
	c := must(dialFactbus(server, "").Connect(ctx, protocol.ConnectRequest{Name: "bench"}))
	return func() int {
		task := must(c.Publish(ctx, protocol.Draft{Type: "bench.task", Kind: protocol.Request, Payload: []byte(payload())}))
		if !s.pull {
			must(must(c.Claim(ctx, task.ID, 0)).Resolve(ctx))
			decode[textPart](task.Payload)
			return 1
		}
		for { // a claim can come back empty if it loses every race
			claim, next, err := c.ClaimNext(ctx, 0)
			if check(err); next != nil {
				decode[textPart](next.Payload)
				must(claim.Resolve(ctx))
				return 1
			}
		}
	}
}

// batchClient uses plain HTTP, since the Go client has no call for /batch.
func batchClient(server *process, s shape) load {
	c, payload := connect(server, ""), payloads(s.bytes)
	return func() int {
		c.finishAll(c.publishAll(s.batch, task, payload))
		return s.batch
	}
}
