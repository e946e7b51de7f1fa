// Package sdk holds the Go, Python and TypeScript workers to the same behaviour, as processes that it sees only from outside.
// Each offers the capabilities in go_worker_test.go.
package sdk

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"factbus/infra/checkout"
	"factbus/shared/core/rules"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

const capabilities = "echo,sleep,block,fail,typed,parent,talk,copy,context,fan"

func TestMain(m *testing.M) {
	if os.Getenv("SCENARIO_WORKER") != "" {
		os.Exit(runGoWorker())
	}
	os.Exit(m.Run())
}

// languages give the command of each scenario worker.
var languages = map[string]func(*testing.T) []string{
	"go": func(*testing.T) []string { return []string{"SCENARIO_WORKER=go", os.Args[0]} },
	"python": func(t *testing.T) []string {
		return []string{"PYTHONPATH=" + checkout.Path("sdk/python/src"), filepath.Join(outside.Tool(t, "sdk"), "bin", "python"), "sdk/python/tests/scenario_worker.py"}
	},
	"typescript": func(t *testing.T) []string {
		if output, err := compileTypeScript(); err != nil {
			t.Fatalf("the TypeScript client does not compile: %v\n%s", err, output)
		}
		return []string{"node", "--experimental-websocket", "sdk/typescript/build/test/scenario-worker.js"} // the flag is for Node 20
	},
}

var compileTypeScript = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("make", "-C", checkout.Path("sdk/typescript"), "build").CombinedOutput()
})

// A home is a bus that many scenarios share.
type home struct {
	url, adminKey string
	fileMegabytes int
	leaseSeconds  int
	scenesAtOnce  int
}

// A scene is one scenario's space. Its shell has an admin's key, and its workers a narrow one.
type scene struct {
	drive.Shell
	home
	t         *testing.T
	command   []string
	workerKey string
}

func newScene(t *testing.T, h home, command []string) scene {
	root, space := drive.On(t, h.url).With("FACTBUS_KEY="+h.adminKey), rules.NewID()
	admin := root.With("FACTBUS_KEY=" + root.Output("factbus", "keys", "create", "admin", "--role", "admin", "--space", space))
	return scene{admin, h, t, command, admin.Output("factbus", "keys", "create", "worker", "--role", "worker", "--capability", capabilities, "--may-ask", "count")}
}

func (s scene) worker() *drive.Process {
	w := s.With("FACTBUS_KEY="+s.workerKey, fmt.Sprint("SCENARIO_LEASE=", s.leaseSeconds)).Start(s.command...)
	w.AwaitLog("ready", 1)
	return w
}

func (s scene) run(line string) *drive.Process {
	s.t.Helper()
	return s.Run("", "bash", "-ec", line)
}

func (s scene) detach(args ...string) string {
	return s.Output(append([]string{"factbus", "ask", "--detach"}, args...)...)
}

func (s scene) expectResult(id, text string) {
	s.t.Helper()
	if got := s.Output("factbus", "get", "--wait", id); got != text {
		s.t.Errorf("the result is %.200q, not %.200q", got, text)
	}
}

// counter offers the capability count, whose answers tell how often it was asked.
func (s scene) counter() {
	s.Worker("--capability", "count", "--", "sh", "-c", `echo >>"$0"; grep -c '' "$0"`, filepath.Join(s.t.TempDir(), "count"))
}

func playAll(t *testing.T, open func(*testing.T) home) {
	for language, commandOf := range languages {
		t.Run(language, func(t *testing.T) {
			command, h := commandOf(t), open(t)
			room := make(chan struct{}, h.scenesAtOnce)
			for name, play := range scenarios {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					room <- struct{}{}
					t.Cleanup(func() { <-room })
					play(newScene(t, h, command))
				})
			}
		})
	}
}

func serve(t *testing.T, args ...string) (*harness.Bus, home) {
	bus := harness.Serve(t, args...)
	return bus, home{url: bus.URL, adminKey: drive.On(t, bus.URL).Output("factbus", "keys", "create", "--role", "admin"), fileMegabytes: 150, leaseSeconds: 3, scenesAtOnce: 4}
}

func TestOnOneMachine(t *testing.T) {
	playAll(t, func(t *testing.T) home {
		_, h := serve(t)
		return h
	})
}

func TestWorkGoesOnWhileTheBusRestarts(t *testing.T) {
	for language, commandOf := range languages {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			data := t.TempDir()
			bus, h := serve(t, "--data", data)
			s := newScene(t, h, commandOf(t))
			w := s.worker()
			id := s.detach("sleep", "1")
			w.AwaitLog("started "+id, 1)
			bus.Kill()
			s.run("sleep 4") // past the handler's end, and its lease
			harness.Serve(t, "--data", data, "--listen", strings.TrimPrefix(h.url, "http://"))
			s.expectResult(id, "attempt 1")
			s.expectResult(s.detach("--wait", "echo", "again"), "again")
		})
	}
}
