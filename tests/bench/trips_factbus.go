package main

import (
	"context"
	"fmt"
	"log/slog"
	"os/exec"
	"strconv"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

func dialFactbus(server *process, key string) *client.Client {
	return must(client.New(server.url(), key))
}

// factbusTeam pairs a kind of worker with a kind of caller.
func factbusTeam(startWorker func(r *round, name string, slots int), connect func(r *round, name string) caller) team {
	return func(r *round) func(int) caller {
		fleet := r.fleet()
		for i, slots := range fleet {
			startWorker(r, fmt.Sprint("worker-", i), slots)
		}
		r.waitUntil(func() bool { return listening(r) == len(fleet) })
		return func(number int) caller { return connect(r, fmt.Sprint("caller-", number)) }
	}
}

func listening(r *round) (claws int) {
	for c, err := range dialFactbus(r.server, r.readerKey).Claws(r.ctx) {
		check(err)
		claws += min(c.Sockets, 1)
	}
	return claws
}

func goWorkers(r *round, name string, slots int) {
	config := worker.Config{Name: name, Concurrency: slots, Filter: protocol.Filter{CapabilityOffer: []string{capability}}, Log: slog.New(slog.DiscardHandler)}
	echo := worker.HandlerFunc(func(_ context.Context, task *worker.Task) (protocol.JSON, error) { return task.Payload, nil })
	r.background.Go(func() { check(worker.Run(r.ctx, dialFactbus(r.server, r.workerKey), config, echo)) })
}

func commandWorkers(r *round, name string, slots int) {
	work := exec.Command(*factbus, "work", "--url", r.server.url(), "--name", name, "--capability", capability, "--concurrency", strconv.Itoa(slots), "--", "cat")
	p := &process{command: work}
	check(work.Start())
	running.Store(p, nil)
	r.atEnd(p.remove)
}

func goCaller(r *round, name string) caller {
	bus := dialFactbus(r.server, r.callerKey)
	claw := must(bus.Connect(r.ctx, protocol.ConnectRequest{Name: name, Filter: client.OwnFactsOnly()}))
	events := must(claw.Subscribe(r.ctx))
	return func(payload []byte) []byte {
		task := must(claw.Publish(r.ctx, protocol.Draft{Type: "echo.request", Kind: protocol.Request, NeedCapabilities: []string{capability}, Payload: payload}))
		task = must(events.Await(r.ctx, task, nil))
		return single(must(bus.Results(r.ctx, task))).Payload
	}
}
