package main

import (
	"fmt"
	"sync"

	"factbus/shared/protocol"
)

// spaces measures what keys, a space, and a thousand other spaces cost the trip.
func spaces() {
	shapes := []shape{{clients: 64, bytes: 512, workers: 8}, {clients: 1, bytes: 512, workers: 1}}
	printTrips(compare(shapes,
		peer{name: "1000 others", measure: tripRate(startFactbus, inSpace(true, 1000))},
		peer{name: "no keys", measure: tripRate(startFactbus, factbusTeam(goWorkers, goCaller))},
		peer{name: "a space", measure: tripRate(startFactbus, inSpace(false, 0))},
		peer{name: "narrow keys", measure: tripRate(startFactbus, inSpace(true, 0))},
	))
}

// inSpace is the Go team with keys of a space. Each of the other spaces has just done a task, and has a worker connected.
func inSpace(narrow bool, others int) team {
	return func(r *round) func(int) caller {
		owner := dialFactbus(r.server, must(dialFactbus(r.server, "").CreateKey(r.ctx, protocol.KeyRequest{Role: protocol.Admin})).Secret)
		newKey := func(space string, role protocol.Role) string {
			request := protocol.KeyRequest{Space: space, Role: role}
			if role != protocol.Agent {
				request.Capabilities = []string{capability}
			}
			return must(owner.CreateKey(r.ctx, request)).Secret
		}
		var preparing sync.WaitGroup
		for i := range others {
			preparing.Go(func() {
				key := newKey(fmt.Sprint("other-", i), protocol.Agent)
				other := &round{ctx: r.ctx, server: r.server, workerKey: key, callerKey: key}
				goWorkers(other, "worker", 1)
				goCaller(other, "caller")([]byte(`{}`))
				r.background.Go(other.background.Wait)
			})
		}
		preparing.Wait()
		r.readerKey = newKey("team", protocol.Agent)
		if r.workerKey, r.callerKey = r.readerKey, r.readerKey; narrow {
			r.workerKey, r.callerKey = newKey("team", protocol.Worker), newKey("team", protocol.Caller)
		}
		return factbusTeam(goWorkers, goCaller)(r)
	}
}
