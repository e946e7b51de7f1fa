// Package cli_test drives the built binary's commands for agents, as a user's shell would.
package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
)

// user is a shell on a bus of its own.
type user struct {
	drive.Shell
	t   testing.TB
	bus *harness.Bus
}

func newUser(t *testing.T, serveArgs ...string) user {
	t.Parallel()
	bus := harness.Serve(t, serveArgs...)
	return user{drive.On(t, bus.URL), t, bus}
}

func (u user) run(args ...string) *drive.Process {
	u.t.Helper()
	return u.Run("", append([]string{"factbus"}, args...)...)
}

func (u user) output(args ...string) string {
	u.t.Helper()
	return u.Output(append([]string{"factbus"}, args...)...)
}

// script starts a worker that runs a line of shell.
func (u user) script(capability, line string, flags ...string) *drive.Process {
	u.t.Helper()
	return u.Worker(slices.Concat(flags, []string{"--capability", capability, "--", "sh", "-c", line})...)
}

func (u user) fact(id string) protocol.Fact {
	return decode[protocol.Fact](u.t, u.output("get", id, "--json"))
}

func (u user) facts(args ...string) []protocol.Fact {
	return decode[[]protocol.Fact](u.t, u.output(append(args, "--json")...))
}

func (u user) awaitFile(path string) {
	u.t.Helper()
	drive.Eventually(u.t, filepath.Base(path)+" exists", func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := jsonio.Decode([]byte(text), &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}

func same[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
