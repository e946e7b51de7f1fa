// Package serve tests the built binary's own commands: serve, keys, export, import and demo.
package serve

import (
	"net"
	"strings"
	"syscall"
	"testing"

	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

func get(t *testing.T, url string, header ...string) wire.Reply {
	t.Helper()
	reply, err := wire.Do("GET", url, nil, header...)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func portOf(bus *harness.Bus) string { return bus.URL[strings.LastIndex(bus.URL, ":")+1:] }

func TestABadStartExplainsItself(t *testing.T) {
	dir := t.TempDir()
	bus := harness.Serve(t, "--data", dir)
	free := []string{"FACTBUS_LISTEN=127.0.0.1:0", "FACTBUS_DATA=" + t.TempDir()}
	harness.Fails(t, "is in use", free, "serve", "--listen", "127.0.0.1:"+portOf(bus))
	harness.Fails(t, "locked by another factbus", free, "serve", "--data", dir)
	harness.Fails(t, "host:port", free, "serve", "--listen", "28080")
	harness.Fails(t, "FACTBUS_RATE_LIMIT", append(free, "FACTBUS_RATE_LIMIT=fast"), "serve")
	harness.Fails(t, "choose one", free, "serve", "--data", dir, "--dynamodb", "table")
}

func TestLocalhostWorksOverIPv4AndIPv6(t *testing.T) {
	probe, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6 loopback")
	}
	probe.Close()
	bus := harness.Serve(t)
	for _, host := range []string{"127.0.0.1", "[::1]", "localhost"} {
		get(t, "http://"+host+":"+portOf(bus)+"/stats").Want(t, 200)
	}
}

func TestASignalStopsItCleanly(t *testing.T) {
	bus := harness.Serve(t)
	t.Setenv("FACTBUS_URL", bus.URL)
	wire.Connect(t, nil).Subscribe()
	if err := bus.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := bus.Exit(); err != nil || bus.Log() != "" {
		t.Errorf("it ended with %v, and logged %q", err, bus.Log())
	}
}

func TestTheRateLimitIsASetting(t *testing.T) {
	t.Setenv("FACTBUS_URL", harness.Serve(t, "--rate-limit", "1").URL)
	c := wire.Connect(t, nil)
	for range 100 {
		if r := c.TryPublish("a", nil).Want(t, 201, 429); r.Status == 429 && r.Header.Get("Retry-After") == "1" {
			return
		}
	}
	t.Error("100 publishes met no 429 with Retry-After")
}

func TestTheDemoPlaysToItsEnd(t *testing.T) {
	output := harness.Succeeds(t, nil, "demo")
	for _, step := range []string{"claims it, and wins", "is already claimed", "incident is resolved", "now: consensus", "now: contested", "That is the end"} {
		if strings.Count(output, step) != 1 {
			t.Errorf("the demo does not say %q once:\n%s", step, output)
		}
	}
}
