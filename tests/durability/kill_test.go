package durability

import (
	"flag"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"factbus/tests/harness"
)

var kills = flag.Int("kills", 8, "how many times to kill the bus under load")

func TestKillUnderLoadLosesNothing(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	start := func() *harness.Bus {
		bus := harness.Serve(t, "--data", dir, "--rate-limit", "0")
		t.Setenv("FACTBUS_URL", bus.URL)
		return bus
	}
	bus := start()
	ledgers := newLedgers(t, 16)
	for range *kills {
		var left atomic.Int64
		left.Store(1 + random.Int64N(600))
		var load sync.WaitGroup
		for _, l := range ledgers {
			load.Go(func() {
				last := l.work(bus.URL, 10_000, 2000, func() {
					if left.Add(-1) == 0 {
						bus.Kill()
					}
				})
				if last.Status >= 400 {
					t.Errorf("a worker was refused: %s", last.Body)
				}
			})
		}
		load.Wait()
		bus = start()
	}
	audit(t, ledgers)
}
