package cli_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"factbus/shared/agents/batch"
	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
	"factbus/tests/harness/drive"
)

func numbers(count int) (text string) {
	for i := range count {
		text += strconv.Itoa(i+1) + "\n"
	}
	return text
}

func (u user) mapped(input string, args ...string) *drive.Process {
	u.t.Helper()
	return u.Run(input, append([]string{"factbus", "map"}, args...)...)
}

// results has a line for each that a map printed: its result, or why it has none.
func (u user) results(p *drive.Process) (text string) {
	for line := range strings.Lines(p.Stdout.String()) {
		o := decode[batch.Outcome](u.t, line)
		if o.Result.Kind() == '"' {
			text += decode[string](u.t, string(o.Result))
		}
		text += string(o.DeadReason) + "\n"
	}
	return text
}

// echo starts a worker that answers with its task unless check refuses, and counts the runs.
func (u user) echo(check func(ctx context.Context, text string) error) *atomic.Int64 {
	bus, err := client.New(u.bus.URL, "")
	same(u.t, err, nil)
	runs := new(atomic.Int64)
	drive.Work(u.t, bus, "echo", 8, func(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
		runs.Add(1)
		return task.Payload, check(ctx, payload.Text(task.Payload))
	})
	return runs
}

func (u user) file(name, text string) string {
	path := filepath.Join(u.t.TempDir(), name)
	same(u.t, os.WriteFile(path, []byte(text), 0o600), nil)
	return path
}

func TestAMapIsNotHeldBackByASlowItemOrTheRateLimit(t *testing.T) {
	u := newUser(t, "--rate-limit", "1")
	last := make(chan struct{})
	u.echo(func(_ context.Context, text string) error {
		switch text {
		case "1":
			<-last
		case "1500":
			close(last)
		}
		return nil
	})
	u.script("count", "wc -l")
	p := u.mapped(numbers(1500), "echo", "--then", "count")
	p.Expect(0, "1500/1500, 0 failed")
	same(t, strings.ReplaceAll(u.results(p), " ", ""), numbers(1500)+"1500\n")
}

func TestAKilledMapResumesAndRepeatsNoTask(t *testing.T) {
	u := newUser(t)
	gate := make(chan struct{})
	open := sync.OnceFunc(func() { close(gate) })
	defer open()
	runs := u.echo(func(_ context.Context, text string) error {
		if len(text) > 2 {
			<-gate
		}
		return nil
	})
	input := numbers(400) + "7\n7\n"
	command := []string{"factbus", "map", "echo", "--resume", "mine", "--csv", u.file("in.csv", "text\n"+input)}
	first := u.Start(command...)
	drive.Eventually(t, "some lines are out", func() bool { return strings.Count(first.Stdout.String(), "\n") >= 50 })
	first.Signal(syscall.SIGKILL)
	first.Wait()

	second := u.Start(command...)
	drive.Eventually(t, "they are out again", func() bool { return strings.Count(second.Stdout.String(), "\n") >= 50 })
	open()
	second.Expect(0)
	same(t, u.results(second), input)
	same(t, runs.Load(), 402)
}

func TestAMapRetriesOnlyItsFailures(t *testing.T) {
	u := newUser(t)
	var mended atomic.Bool
	runs := u.echo(func(_ context.Context, text string) error {
		if text == "2" && !mended.Load() {
			return worker.Never(errors.New("no twos"))
		}
		return nil
	})
	u.script("count", "wc -l")
	again := func(flags ...string) *drive.Process {
		return u.mapped(numbers(3), append([]string{"echo", "--then", "count", "--resume", "mine"}, flags...)...)
	}
	for _, p := range []*drive.Process{again(), again(), again("--retry-failed")} {
		p.Expect(2, "no twos", "1 of 3 items failed")
		same(t, u.results(p), "1\nrejected\n3\n")
	}
	mended.Store(true)
	for _, p := range []*drive.Process{again("--retry-failed"), again()} {
		p.Expect(0)
		same(t, strings.ReplaceAll(u.results(p), " ", ""), "1\n2\n3\n3\n")
	}
	same(t, runs.Load(), 5)
}

func TestAMapStopsAtItsBudgetAndGoesOnWithAnother(t *testing.T) {
	u := newUser(t)
	log := u.file("log", "")
	u.script("spend", `echo >> `+log+`; echo '{"input_tokens": 10}' > "$FACTBUS_USAGE"; cat`)
	within := func(budget string) *drive.Process {
		return u.mapped(numbers(60), "spend", "--resume", "mine", "--budget", budget)
	}
	for range 2 {
		within("50").Expect(2, "55 of 60 items are not done", "50 tokens")
	}
	p := within("1k")
	p.Expect(0, "600 tokens")
	same(t, u.results(p), numbers(60))
	runs, _ := os.ReadFile(log)
	same(t, len(runs), 60)
}

func TestAMapOfFilesWithACallersKey(t *testing.T) {
	u := newUser(t)
	key := func(flags ...string) string {
		return "FACTBUS_KEY=" + decode[protocol.Key](t, u.output(append([]string{"keys", "create", "k", "--json"}, flags...)...)).Secret
	}
	u.Shell = u.With(key("--role", "admin"))
	u.script("size", `cat - "$FACTBUS_FILES"/* 2>/dev/null | wc -c | tr -d ' ' | tee "$FACTBUS_OUTPUT/size"`)
	u.Shell = u.With(key("--role", "caller", "--capability", "size"))
	small, large, out := u.file("a.txt", "four"), u.file("b.bin", strings.Repeat("\x00\xff", 100_000)), t.TempDir()
	for range 2 {
		same(t, u.results(u.mapped("", "size", small, filepath.Dir(large), "--resume", "mine", "--output", out)), "4\n200000\n")
	}
	same(t, len(u.facts("query", "size.request")), 2)
	saved, _ := os.ReadFile(filepath.Join(out, "2", "size"))
	same(t, string(saved), "200000\n")
	same(t, u.results(u.mapped("", "size", "--prompt", "abc", small)), "7\n")
	u.mapped("", "size", "--budget", "1k", small).Expect(1, "needs a key with the role agent")
}

func TestAMapInATaskThatRunsTwiceRepeatsNothing(t *testing.T) {
	u := newUser(t)
	runs := u.echo(func(context.Context, string) error { return nil })
	u.script("parent", `factbus map echo && [ $FACTBUS_ATTEMPT = 2 ]`)
	parent := u.output("ask", "--detach", "parent", numbers(20))
	p := u.run("get", "--wait", parent)
	same(t, u.results(p), numbers(20))
	same(t, runs.Load(), 20)
	same(t, u.facts("query", "echo.request")[0].ParentID, parent)
}

func TestATaskThatWaitsForItsMapSpendsNoTime(t *testing.T) {
	u := newUser(t)
	u.script("slow", "sleep 2; cat")
	u.script("parent", "factbus map slow", "--timeout", "3s")
	same(t, u.results(u.run("ask", "--attempts", "1", "parent", numbers(2))), numbers(2))
}

func TestABadRowIsNamedBeforeAnythingStarts(t *testing.T) {
	u := newUser(t)
	u.mapped(fmt.Sprintf("text\n%s1,2\n", numbers(500)), "echo", "--wait", "--csv", "-").Expect(1, "standard input: line 502")
	u.mapped("", "echo", "--wait", u.file("a", "a"), "missing.txt").Expect(1, "missing.txt")
	u.mapped("hello", "echo").Expect(3)
	same(t, len(u.facts("query")), 0)
}
