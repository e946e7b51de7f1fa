package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

var node = flag.String("node", "../../.tools/node/bin/node", "a Node that runs TypeScript")

const nodePrograms = "testdata/typescript/"

// typeScriptTrips measures the trip from a caller's process to a worker's, every write synced.
func typeScriptTrips() {
	if _, err := os.Stat(nodePrograms + "node_modules"); err != nil {
		must(exec.Command("npm", "ci", "--prefix", nodePrograms).Output())
	}
	shapes := []shape{{clients: 64, bytes: 512, workers: 1}, {clients: 1, bytes: 512, workers: 1}}
	printTrips(compare(shapes,
		peer{name: "TypeScript", measure: nodeRate(startFactbus, "factbus.js")},
		peer{name: "BullMQ", measure: nodeRate(startRedis, "bullmq.js")},
	))
}

func nodeRate(start func() *process, program string) func(shape) float64 {
	return func(s shape) float64 {
		server, worker := start(), newProcess()
		defer server.remove()
		defer worker.remove()
		run := func(arguments ...string) *exec.Cmd {
			command := exec.Command(*node, append([]string{nodePrograms + program}, arguments...)...)
			command.Env, command.Stderr = append(os.Environ(), "FACTBUS_URL="+server.url(), "REDIS_PORT="+server.port), os.Stderr
			return command
		}
		worker.command = run("worker")
		check(worker.command.Start())
		caller := run("caller", strconv.Itoa(s.clients), strconv.Itoa(s.bytes), fmt.Sprint(duration.Seconds()))
		return must(strconv.ParseFloat(strings.TrimSpace(string(must(caller.Output()))), 64))
	}
}
