package durability

import (
	"syscall"
	"testing"
	"time"

	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

func TestAProcessThatWasStoppedLosesNoClaim(t *testing.T) {
	bus := harness.Serve(t)
	t.Setenv("FACTBUS_URL", bus.URL)
	c := wire.Connect(t, nil)
	id := c.Publish("task", wire.Obj{"max_attempts": 1})
	c.Act("claim", id, wire.Obj{"lease_seconds": 2}).Want(t, 200)
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGCONT} {
		if err := bus.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if signal == syscall.SIGSTOP {
			time.Sleep(4 * time.Second)
		}
	}
	c.Act("renew", id, nil).Want(t, 200)
}
