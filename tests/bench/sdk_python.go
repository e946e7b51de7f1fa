package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

var python = flag.String("python", "../../.tools/celery/bin/python", "a Python with Celery and what the client needs")

// pythonTrips measures the trip from a caller's process to a worker's, every write synced.
// Celery has its default pool of processes, which beats its threads and gevent: 64 for as many slots, and 4, which is faster on few cores.
func pythonTrips() {
	shapes := []shape{{clients: 64, bytes: 512, workers: 1}, {clients: 1, bytes: 512, workers: 1}}
	printTrips(compare(shapes,
		peer{name: "Python", measure: pythonRate(startFactbus, "trip_factbus.py")},
		peer{name: "Celery 64", measure: pythonRate(startRedis, "trip_celery.py", "64"), skips: func(s shape) bool { return s.clients == 1 }},
		peer{name: "Celery 4", measure: pythonRate(startRedis, "trip_celery.py", "4")},
	))
}

func pythonRate(start func() *process, program string, workerArguments ...string) func(shape) float64 {
	return func(s shape) float64 {
		server, worker := start(), newProcess()
		defer server.remove()
		defer worker.remove()
		run := func(arguments ...string) *exec.Cmd {
			command := exec.Command(*python, append([]string{"-B", "testdata/" + program}, arguments...)...)
			command.Env = append(os.Environ(), "PYTHONPATH=../../sdk/python/src", "FACTBUS_URL="+server.url(), "REDIS_URL=redis://"+server.address)
			return command
		}
		worker.command = run(append([]string{"worker"}, workerArguments...)...)
		check(worker.command.Start())
		defer func() { // a kill could leave its pool behind
			check(worker.command.Process.Signal(syscall.SIGTERM))
			check(worker.command.Wait())
		}()
		caller := run("caller", strconv.Itoa(s.clients), fmt.Sprint(duration.Seconds()))
		caller.Stderr = os.Stderr
		return must(strconv.ParseFloat(strings.TrimSpace(string(must(caller.Output()))), 64))
	}
}
