// Command bench runs one load against factbus and its peers in turn, all on loopback, and prints ratios.
// It is a module of its own, so that the peers' clients stay out of the product's.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"time"
)

var (
	only     = flag.String("only", "", "run the sections whose names match: cycles, fanout, growth, sockets, routes")
	duration = flag.Duration("duration", 2*time.Second, "how long each load runs")
	rounds   = flag.Int("rounds", 5, "how many times each is run, taking turns; the median counts")
	stored   = flag.Int("stored", 1_000_000, "the number of facts in the growth section")
	factbus  = flag.String("factbus", "../../factbus", "the binary under test")
	nats     = flag.String("nats", "../../.tools/bench/bin/nats-server", "the NATS server")
	redisBin = flag.String("redis", "../../.tools/bench/bin/redis-server", "the Redis server")
	idle     = flag.String("serve-nothing", "", "be the server that does nothing, on this address")
)

func main() {
	flag.Parse()
	if *idle != "" {
		log.Fatal(serveNothing(*idle))
	}
	defer cleanUp()
	fmt.Printf("%d cores, shared by the load and the server; data under %s\n", runtime.NumCPU(), os.TempDir())
	for _, section := range []struct {
		name string
		run  func()
	}{{"cycles", cycles}, {"fanout", fanOut}, {"growth", growth}, {"sockets", idleSockets}, {"routes", routes}} {
		if regexp.MustCompile(*only).MatchString(section.name) {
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
