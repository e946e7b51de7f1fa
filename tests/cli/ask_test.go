package cli_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"factbus/shared/protocol"
	"factbus/tests/harness"
)

func TestAskPrintsTheResult(t *testing.T) {
	u := newUser(t)
	u.Worker("--capability", "shout", "--", "tr", "a-z", "A-Z")
	asked := u.run("ask", "shout", "hello")
	same(t, asked.Stdout.String()+asked.Stderr.String(), "HELLO\n")
	same(t, u.Run("\uFEFFpiped\nin\n", "factbus", "ask", "shout").Stdout.String(), "PIPED\nIN\n")
	same(t, u.output("ask", "shout", "$(id); `id`"), "$(ID); `ID`")
	same(t, u.output("ask", "shout", "--payload", `{"z": 12345678901234567890, "a": "<b>"}`), `{"Z":12345678901234567890,"A":"<B>"}`)
	outcome := decode[struct {
		Task    protocol.Fact   `json:"task"`
		Results []protocol.Fact `json:"results"`
	}](t, u.output("ask", "shout", "x", "--json"))
	same(t, outcome.Results[0].ParentID, outcome.Task.ID)
	same(t, len(decode[[]protocol.Claw](t, u.output("claws", "--json"))), 1) // no ask leaves a claw behind
}

func TestAskSaysThatNobodyOffersIt(t *testing.T) {
	u := newUser(t)
	u.script("other", "cat")
	u.run("ask", "shout", "hello").Expect(3, `no live claw offers "shout"`, "on offer: other")
	same(t, len(u.facts("query")), 0)

	patient := u.Start("factbus", "ask", "--wait", "shout", "hello")
	patient.AwaitLog("will wait", 1)
	u.script("shout", "tr a-z A-Z")
	patient.Expect(0, "HELLO")
}

// The bus is behind a proxy, which starts the worker only once ask has been told that there is none.
func TestAskAllowsForAWorkerThatIsStarting(t *testing.T) {
	u := newUser(t)
	bus, err := url.Parse(u.bus.URL)
	same(t, err, nil)
	toldNobody, started := make(chan struct{}), make(chan struct{})
	proxy := httputil.NewSingleHostReverseProxy(bus)
	awaitWorker := sync.OnceFunc(func() {
		close(toldNobody)
		<-started
	})
	proxy.ModifyResponse = func(r *http.Response) error {
		if r.Request.URL.Path == "/capabilities/shout" {
			awaitWorker()
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	ask := u.Start("factbus", "ask", "shout", "hello", "--url", front.URL)
	<-toldNobody
	u.script("shout", "tr a-z A-Z")
	close(started)
	ask.Expect(0, "HELLO")
}

func TestAnInterruptCancelsTheTaskAndStopsAllOfItsWork(t *testing.T) {
	u := newUser(t)
	dir := t.TempDir()
	u.script("outer", "factbus ask inner x")
	u.script("inner", "cd "+dir+"; (trap 'touch stopped; exit' TERM; touch started; sleep 100 & wait) & wait")
	ask := u.Start("factbus", "ask", "outer", "x")
	u.awaitFile(filepath.Join(dir, "started"))
	ask.Signal(syscall.SIGINT)
	ask.Expect(130, "is cancelled")
	u.awaitFile(filepath.Join(dir, "stopped"))
	facts := u.facts("query")
	same(t, len(facts), 2)
	for _, f := range facts {
		same(t, f.DeadReason, protocol.Cancelled)
	}
}

func TestAskTimesOut(t *testing.T) {
	u := newUser(t)
	u.run("ask", "--wait", "--timeout", "2s", "slow", "x").Expect(124, "no result within 2s", "is cancelled")
}

func TestAThreadCarriesItsHistoryAndStopsAtFiveTurns(t *testing.T) {
	u := newUser(t)
	u.script("chat", `cat; [ -z "$FACTBUS_HISTORY" ] || grep -o '"asked"' "$FACTBUS_HISTORY" | grep -c ''`)
	for _, want := range []string{"turn", "turn1", "turn2", "turn3", "turn4"} {
		same(t, u.output("ask", "--thread", "plans", "chat", "turn"), want)
	}
	u.run("ask", "--thread", "plans", "chat", "turn").Expect(4, "has had its 5 turns")
	same(t, u.output("ask", "--thread", "plans", "--turns", "6", "chat", "turn"), "turn5")
	same(t, u.output("ask", "--thread", "another", "chat", "turn"), "turn")
	u.run("ask", "--thread", "a*", "chat", "turn").Expect(1, "a thread's name is")
}

func TestInputsTravelByIDPastThePayloadLimit(t *testing.T) {
	u := newUser(t)
	u.script("big", `head -c 90000 /dev/zero | tr '\0' '#'`)
	u.script("count", `tr -cd '#' | wc -c`)
	inputs := []string{u.output("ask", "-d", "big", "1"), u.output("ask", "-d", "big", "2"), u.output("ask", "-d", "big", "3")}
	same(t, u.output("ask", "--after", strings.Join(inputs, ","), "count", "x"), "270000")
	u.run("ask", "--attempts", "1", "--input", "missing", "count", "x").Expect(2, "an input could not be read")
}

func TestAskAndItsWorkerRideOutACrashOfTheBus(t *testing.T) {
	data, dir := t.TempDir(), t.TempDir()
	u := newUser(t, "--data", data)
	u.script("job", "cd "+dir+"; echo run >> runs; until [ -e go ]; do sleep 0.05; done; touch done; cat runs")
	ask := u.Start("factbus", "ask", "job", "x")
	u.awaitFile(filepath.Join(dir, "runs"))
	u.bus.Kill()
	if err := os.WriteFile(filepath.Join(dir, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	u.awaitFile(filepath.Join(dir, "done")) // so the result is ready while there is no bus to take it
	harness.Serve(t, "--data", data, "--listen", strings.TrimPrefix(u.bus.URL, "http://"))
	ask.Expect(0)
	same(t, ask.Stdout.String(), "run\n")
	same(t, u.output("ask", "job", "x"), "run\nrun")
}
