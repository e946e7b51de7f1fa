// Package harness builds the real factbus binary and runs it on loopback, for tests.
package harness

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"factbus/infra/checkout"
)

// Binary builds factbus and returns its path. All packages' tests share that path, so Go links it only when it has changed.
// Under go test -race the binary has the race detector too.
var Binary = sync.OnceValue(func() string {
	path, race := checkout.Path("build", "test", "factbus"), "-race=false"
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		path, race = checkout.Path("build", "race", "factbus"), "-race"
	}
	build := exec.Command("go", "build", race, "-o", path, "./cmd/factbus")
	build.Dir = checkout.Path()
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build factbus: %v\n%s", err, output))
	}
	return path
})

// Command prepares a run of factbus. None of the user's own FACTBUS_ settings reach it.
func Command(env []string, args ...string) *exec.Cmd {
	command := exec.Command(Binary(), args...)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "FACTBUS_") }), env...)
	// By default a race shows only in the code of a clean exit, which a process that is killed never makes.
	command.Env = append(command.Env, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	return command
}

// Bus is a running factbus serve.
type Bus struct {
	URL      string
	Greeting string // what it printed as it started
	*exec.Cmd
	stderr bytes.Buffer
}

// Start runs factbus serve on a free port, unless the arguments name another, and waits until it is ready.
func Start(env []string, args ...string) (*Bus, error) {
	bus := &Bus{Cmd: Command(env, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)}
	bus.Stderr = &bus.stderr
	stdout, err := bus.StdoutPipe()
	if err == nil {
		err = bus.Start()
	}
	if err != nil {
		return nil, err
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if bus.Greeting += lines.Text() + "\n"; strings.Contains(lines.Text(), "} } },") {
			bus.URL = regexp.MustCompile(`https?://\S+`).FindString(bus.Greeting)
			return bus, nil
		}
	}
	return nil, fmt.Errorf("factbus serve did not start: %w", bus.Exit())
}

// Serve is Start for one test, on a new folder unless the arguments name another.
func Serve(t testing.TB, args ...string) *Bus {
	t.Helper()
	bus, err := Start([]string{"FACTBUS_DATA=" + t.TempDir()}, args...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if bus.ProcessState == nil {
			if err := bus.Stop(); err != nil {
				t.Error(err)
			}
		}
	})
	return bus
}

// Stop interrupts the bus, and fails unless it ends cleanly and has logged no error.
func (b *Bus) Stop() error {
	_ = b.Process.Signal(os.Interrupt) // Exit tells if it had already ended
	if err := b.Exit(); err != nil || !strings.Contains(b.Log(), "ERROR") {
		return err
	}
	return fmt.Errorf("factbus serve logged an error:\n%s", b.Log())
}

// Kill ends the bus with no warning.
func (b *Bus) Kill() {
	_ = b.Process.Kill()
	_ = b.Wait() // it reports the kill
}

// Exit waits for the bus to end.
func (b *Bus) Exit() error {
	if err := b.Wait(); err != nil {
		return fmt.Errorf("%w: %s", err, b.Log())
	}
	return nil
}

// Log is what the bus wrote to standard error. Read it only after the bus has ended.
func (b *Bus) Log() string { return b.stderr.String() }
