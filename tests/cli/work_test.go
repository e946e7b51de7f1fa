package cli_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"factbus/shared/protocol"
	"factbus/tests/harness/drive"
)

func TestAFailureCarriesItsCauseAndIsTriedAgain(t *testing.T) {
	u := newUser(t)
	worker := u.script("job", `[ $FACTBUS_ATTEMPT = 2 ] || { echo "cannot do $(cat)" >&2; exit 7; }; echo $FACTBUS_FACT_ID`)
	u.run("ask", "--attempts", "1", "job", "private words").Expect(2, "attempts_exhausted", "exit status 7", "cannot do private words")
	same(t, u.fact(u.output("ask", "job", "x")).Attempt, 2)
	same(t, strings.Contains(worker.Stderr.String(), "private words"), false)
}

func TestWorkThatOverrunsFails(t *testing.T) {
	u := newUser(t)
	u.script("slow", "trap '' TERM; sleep 100", "--timeout", "200ms")
	u.script("large", `truncate -s 3G "$FACTBUS_OUTPUT/sparse"`)
	u.script("endless", "cat /dev/zero")
	u.run("ask", "--attempts", "1", "slow", "x").Expect(2, "timed out after 200ms")
	u.run("ask", "--attempts", "1", "large", "x").Expect(2, "sparse: it is too large", "2 GiB")
	u.run("ask", "--attempts", "1", "endless", "x").Expect(2, "too large", "2 GiB")
}

func TestAClaimIsRenewedWhileTheWorkRuns(t *testing.T) {
	u := newUser(t)
	u.script("job", "echo halfway >&2; sleep 7; echo $FACTBUS_ATTEMPT", "--lease", "3s")
	id := u.output("ask", "-d", "job", "x")
	drive.Eventually(t, "progress shows", func() bool { return u.fact(id).Progress == "halfway" })
	same(t, u.output("get", "--wait", id), "1")
}

func TestAWorkerThatLostItsClaimStops(t *testing.T) {
	u := newUser(t)
	frozen := u.script("job", "sleep 100", "--lease", "1s")
	id := u.output("ask", "-d", "job", "x")
	frozen.AwaitLog("claimed", 1)
	frozen.Signal(syscall.SIGSTOP)
	u.script("job", "echo second")
	same(t, u.output("get", "--wait", id), "second")
	frozen.Signal(syscall.SIGCONT)
	frozen.AwaitLog("the claim is over", 1)
}

func TestASignalFinishesOrHandsBack(t *testing.T) {
	u := newUser(t)
	gate := filepath.Join(t.TempDir(), "gate")
	worker := u.script("job", `f=$(cat); until [ -e "$f" ]; do sleep 0.05; done; echo done`, "--concurrency", "2", "--grace", "10m")
	quick, stuck := u.output("ask", "-d", "job", gate), u.output("ask", "-d", "job", gate+"-never")
	worker.AwaitLog("claimed", 2)
	late := u.output("ask", "-d", "job", gate)

	worker.Signal(syscall.SIGINT)
	worker.AwaitLog("stopping", 1)
	if err := os.WriteFile(gate, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	same(t, u.output("get", "--wait", quick), "done")
	worker.Signal(syscall.SIGINT)
	worker.Expect(0)
	handedBack := u.fact(stuck)
	same(t, handedBack.State, protocol.Published)
	same(t, handedBack.LastError, "")
	same(t, u.fact(late).Attempt, 0)
}

func TestEachOfABacklogRunsOnceWithinTheConcurrency(t *testing.T) {
	u := newUser(t)
	dir, want := t.TempDir(), 40
	for i := range want {
		u.output("publish", "job", "--capability", "job", "--text", strconv.Itoa(i))
	}
	for _, name := range []string{"a", "b"} { // a task takes one of its worker's three slots, and its own name, or fails
		u.script("job", "cd "+dir+"; mkdir task-$(cat) || exit; for s in 1 2 3; do mkdir "+name+"$s 2>&- && { sleep 0.05; exec rmdir "+name+"$s; }; done; exit 1", "-n", "3")
	}
	drive.Eventually(t, "all are done", func() bool { return len(u.facts("query", "job", "--state", "resolved", "-L", "0")) == want })
	for _, f := range u.facts("query", "job", "-L", "0") {
		same(t, f.Attempt, 1)
	}
}

// Each worker's only slot is held by a parent that needs the other's, and then its own.
func TestWaitingParentsDoNotDeadlock(t *testing.T) {
	for name, settings := range map[string][]string{"offered to all": nil, "paced": {"--paced"}} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, settings...)
			var goals []string
			for _, capability := range []string{"ping", "pong", "ping", "pong"} {
				goals = append(goals, u.output("ask", "--wait", "-d", capability, "3"))
			}
			for mine, theirs := range map[string]string{"ping": "pong", "pong": "ping"} {
				u.script(mine, `n=$(cat); printf '`+mine+` '; [ $n = 0 ] || factbus ask --wait `+theirs+` $((n-1))`)
			}
			for i, want := range []string{"ping pong ping pong", "pong ping pong ping", "ping pong ping pong", "pong ping pong ping"} {
				same(t, u.output("get", "--wait", goals[i]), want)
				same(t, len(u.facts("tree", goals[i])), 8)
			}
		})
	}
}

func TestAWorkerTakesOnlyItsOwnTasks(t *testing.T) {
	u := newUser(t)
	u.Worker("--type", "job*", "--priority-range", "0,3", "--", "cat")
	others := []string{
		u.output("publish", "job", "--mode", "broadcast"), u.output("publish", "job", "--priority", "7"), u.output("publish", "other"),
	}
	u.output("get", "--wait", u.output("publish", "job"))
	u.output("get", "--wait", u.output("publish", "job")) // by now it would have taken the first one's result
	same(t, len(u.facts("query", "--state", "resolved")), 2)
	for _, id := range others {
		same(t, u.fact(id).State, protocol.Published)
	}
}

func TestWorkRefusesWhatMakesNoSense(t *testing.T) {
	u := newUser(t)
	for why, args := range map[string][]string{
		"exactly one of":              {"-c", "x"},
		"with exactly one of":         {"-c", "x", "--webhook", "http://127.0.0.1:1", "--", "cat"},
		"needs a capability":          {"--", "cat"},
		"runs with no shell":          {"-c", "x", "--", "tr a-z A-Z"},
		"--chat needs --model":        {"-c", "x", "--chat", "http://127.0.0.1:1"},
		"--thinking goes with":        {"-c", "x", "--thinking", "low", "--", "cat"},
		"starts with http://":         {"-c", "x", "--webhook", "localhost:5678"},
		"--concurrency must be":       {"-c", "x", "-n", "0", "--", "cat"},
		"priority_range must be":      {"-c", "x", "--priority-range", "5", "--", "cat"},
		"is not a number from 0 to 1": {"-c", "x", "--min-confidence", "NaN", "--", "cat"},
	} {
		u.run(append([]string{"work"}, args...)...).Expect(1, why)
	}
}

// The bus tells a claw of an answer to its own fact, whatever the claw's filter.
func TestAWorkerLeavesAnAnswerToItsOwnResult(t *testing.T) {
	u := newUser(t)
	u.script("job", "cat")
	task := u.output("ask", "-d", "job", "x")
	u.output("get", "--wait", task)
	answer := u.output("publish", "remark", "--kind", "resolution", "--parent", u.fact(task).ResultIDs[0])
	u.output("ask", "job", "x") // by now it has heard of the answer
	same(t, u.fact(answer).Attempt, 0)
}
