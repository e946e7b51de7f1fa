// Command bench runs one load against factbus and its peers in turn, all on loopback, and prints ratios.
// It is a module of its own, so that the peers' clients stay out of the product's.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"time"

	"factbus/shared/support/jsonio"
)

var (
	only      = flag.String("only", "", "run the sections whose names match: trips, batches, interfaces, spaces, cycles, fanout, unrelated, growth, sockets, routes, files, python, typescript")
	onlyRows  = flag.String("rows", "", "in the first seven sections, run the rows whose names match, as in 'clients=1 |workers=8$'")
	onlyPeers = flag.String("peers", "", "in the first six sections, run the columns whose names match, as in 'factbus|jetstream'")
	profile   = flag.String("cpuprofile", "", "write a CPU profile of this process, which holds the clients and the Go workers, to this file")
	duration  = flag.Duration("duration", time.Second, "how long each load runs")
	rounds    = flag.Int("rounds", 3, "how many times each is run, taking turns; the median counts")
	stored    = flag.Int("stored", 1_000_000, "the number of facts in the growth section")
	factbus   = flag.String("factbus", "../../factbus", "the binary under test")
	nats      = flag.String("nats", "../../.tools/bench/bin/nats-server", "the NATS server")
	redisBin  = flag.String("redis", "../../.tools/bench/bin/redis-server", "the Redis server")
	temporal  = flag.String("temporal", "../../.tools/bench/bin/temporal", "the Temporal CLI")
	idle      = flag.String("serve-nothing", "", "be the server that does nothing, on this address")
)

func main() {
	flag.Parse()
	if *idle != "" {
		log.Fatal(serveNothing(*idle))
	}
	defer cleanUp()
	if *profile != "" {
		file := must(os.Create(*profile))
		defer file.Close()
		check(pprof.StartCPUProfile(file))
		defer pprof.StopCPUProfile()
	}
	fmt.Printf("%d cores, shared by the load and the server; data under %s\n", runtime.NumCPU(), os.TempDir())
	for _, section := range []struct {
		name string
		run  func()
	}{
		{"trips", trips}, {"batches", batches}, {"interfaces", interfaces}, {"spaces", spaces}, {"cycles", cycles}, {"fanout", fanOut},
		{"unrelated", unrelated}, {"growth", growth}, {"sockets", idleSockets}, {"routes", routes}, {"files", files},
		{"python", pythonTrips}, {"typescript", typeScriptTrips},
	} {
		if picks(*only, section.name) {
			section.run()
		}
	}
}

// check ends the run at any error, since a figure with errors in it means nothing.
func check(err error) {
	if err != nil {
		cleanUp()
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// single returns the item of a list that must have exactly one.
func single[T any](list []T) T {
	if len(list) != 1 {
		check(fmt.Errorf("got %d items in a %T, and not one", len(list), list))
	}
	return list[0]
}

// decode reads JSON as the Go client does, so that every peer's client pays the same for it.
func decode[T any](json []byte) (value T) {
	check(jsonio.Decode(json, &value))
	return value
}
