package cli_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"factbus/tests/harness/drive"
)

func TestACommandLeavesNoChildAndNoPartialResult(t *testing.T) {
	for name, c := range map[string]struct {
		line string
		code int
		want string
	}{
		"a child that ends soon":          {"(sleep 0.3; echo late) 2>&- &", 0, "early\nlate"},
		"a child that does not print":     {"sleep 100 >/dev/null &", 0, "early"},
		"a child that may go on to print": {"(sleep 100; echo late) 2>&- &", 2, "still holds its standard output"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			// The command's children inherit this pipe, so it ends when the last of them does.
			pipe := filepath.Join(t.TempDir(), "pipe")
			same(t, syscall.Mkfifo(pipe, 0o600), nil)
			gone := make(chan error, 1)
			go func() {
				_, err := os.ReadFile(pipe)
				gone <- err
			}()
			u.script("job", "exec 3>"+pipe+"; echo early; "+c.line)
			u.run("ask", "--attempts", "1", "job", "x").Expect(c.code, c.want)
			drive.Eventually(t, "no child is left", func() bool { return len(gone) > 0 })
			same(t, <-gone, nil)
		})
	}
}

func TestAPauseDoesNotCountAgainstATimeout(t *testing.T) {
	u := newUser(t)
	gate := filepath.Join(t.TempDir(), "gate")
	worker := u.script("job", "until [ -e "+gate+" ]; do sleep 0.05; done; echo attempt $FACTBUS_ATTEMPT", "--timeout", "5s", "-n", "2")
	ask := u.Start("factbus", "ask", "--timeout", "5s", "job", "x")
	plan := filepath.Join(t.TempDir(), "plan.yaml")
	same(t, os.WriteFile(plan, []byte("{reviewer: none, writer: none, steps: [{id: a, capability: job, task: x}]}"), 0o600), nil)
	run := u.Start("factbus", "run", "--timeout", "5s", "-f", plan)
	worker.AwaitLog("claimed", 2)
	signalAll := func(signal syscall.Signal) {
		for _, process := range []*drive.Process{worker, ask, run} {
			process.Signal(signal)
		}
	}
	signalAll(syscall.SIGSTOP)
	time.Sleep(6 * time.Second)
	signalAll(syscall.SIGCONT)
	time.Sleep(300 * time.Millisecond) // for a timeout that is wrongly due to strike
	same(t, os.WriteFile(gate, nil, 0o600), nil)
	ask.Expect(0, "attempt 1")
	run.Expect(0, "attempt 1")
}
