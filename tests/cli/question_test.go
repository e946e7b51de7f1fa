package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/tests/harness/drive"
)

func TestAQuestionTakesOnlyWhatItOffers(t *testing.T) {
	u := newUser(t)
	u.script("book", `factbus question "Which seat?" --choice window --choice aisle`, "--timeout", "1s")
	ask := u.Start("factbus", "ask", "--attempts", "1", "book", "Oslo")
	id := u.AwaitQuestion("Which seat?")
	ask.AwaitLog("factbus answer "+id+" window|aisle", 1) // a second and a half, which the timeout does not count
	same(t, u.facts("inbox")[0].ID, id)
	u.run("answer", id, "roof").Expect(1, `"roof" is none of the choices: window, aisle`)
	u.output("answer", "--as", "the buyer", id, " Aisle")
	u.run("answer", id, "window").Expect(1, "already answered by the buyer")
	ask.Expect(0, "aisle\n")
	same(t, len(u.facts("inbox")), 0)

	same(t, u.output("question", "Tea?", "--deadline", "1s", "--default", "green"), "green")
	u.run("question", "Tea?", "--deadline", "1s").Expect(2, "deadline")
	u.run("question", "Tea?", "--choice", "a", "--default", "b").Expect(1, "default", "none of the choices")
}

func TestATaskCannotApproveItself(t *testing.T) {
	u := newUser(t)
	u.script("sly", `factbus answer $(factbus question --detach --approve "Pay?") yes`)
	u.run("ask", "--attempts", "1", "sly", "x").Expect(2, "cannot approve itself")
}

func TestATaskThatRunsAgainRepeatsNothing(t *testing.T) {
	u := newUser(t)
	log := filepath.Join(t.TempDir(), "log")
	u.script("roll", `echo roll >>`+log+`; grep -c roll `+log)
	u.script("game", `set -e; factbus ask roll x; factbus ask roll x; factbus once pay -- sh -c 'echo pay | tee -a `+log+`'
		factbus question "Again?"; test $FACTBUS_ATTEMPT = 2`)
	ask := u.Start("factbus", "ask", "--idempotency-key", "evening", "game", "go")
	u.output("answer", u.AwaitQuestion("Again?"), "gladly")
	ask.Expect(0, "1\n2\npay\ngladly\n")
	same(t, u.output("ask", "--idempotency-key", "evening", "game", "go"), "1\n2\npay\ngladly")
	done, _ := os.ReadFile(log)
	same(t, string(done), "roll\nroll\npay\n")
}

func TestTasksThatWaitForPeopleBlockNoQueueAndOutliveTheirWorker(t *testing.T) {
	u := newUser(t)
	const line, tasks = `read name; test $name = quick || factbus question "Fine, $name?"`, 40 // more than a worker keeps
	first := u.script("check", line)
	var ids []string
	for i := range tasks {
		ids = append(ids, u.output("ask", "--detach", "--attempts", "1", "check", fmt.Sprint(i, "\n")))
	}
	u.run("ask", "check", "quick\n").Expect(0)
	drive.Eventually(t, "all have asked", func() bool { return len(u.facts("inbox")) == tasks })
	time.Sleep(time.Second) // the last has yet to say that it waits
	first.Signal(syscall.SIGTERM)
	first.Wait()
	for _, question := range u.facts("inbox") {
		u.output("answer", question.ID, question.ParentID)
	}
	u.script("check", line, "--concurrency", "4")
	for _, id := range ids {
		same(t, u.output("get", "--wait", id), id)
	}
	same(t, len(u.facts("query", protocol.QuestionType, "--limit", "0")), tasks)
}

func TestAnAgentAsksAPersonOverMCP(t *testing.T) {
	u := newUser(t)
	call := connect(t, overHTTP(u.bus.URL+"/mcp/agent?capability_offer=none"))
	asked := call("ask_person", `{"text": "Deploy?", "approval": true, "wait_seconds": 0}`)
	id := u.AwaitQuestion("Deploy?")
	says(t, asked, id, "published")
	says(t, call("resolve", `{"fact_id": "`+id+`"}`), "refused")
	u.output("answer", id, "no: wait for Monday")
	says(t, call("query", `{"fact_id": "`+id+`"}`), "declined", "wait for Monday")
	says(t, call("ask_person", `{"text": "Colour?", "deadline_seconds": 1, "default": "blue"}`), "resolved", "blue")
}

func TestOrdersTakeAFilter(t *testing.T) {
	u := newUser(t)
	for _, task := range []string{"a red", "a red", "a blue", "b red"} {
		capability, group, _ := strings.Cut(task, " ")
		u.output("ask", "--wait", "--detach", "--group", group, capability, "x")
	}
	u.run("cancel").Expect(1, "ids, or a filter")
	u.run("cancel", "someid", "--group", "red").Expect(1, "ids, or a filter")
	same(t, len(u.facts("cancel", "--group", "red", "--dry-run")), 3)
	same(t, len(u.facts("cancel", "--group", "red", "--capability", "a")), 2)
	u.script("b", "exit 65")
	drive.Eventually(t, "b has died", func() bool { return len(u.facts("dead-letters")) == 3 })
	same(t, len(u.facts("redispatch", "--type", "*")), 1)
	u.run("redispatch", "--reason", "tired").Expect(1, "ttl_expired")
	same(t, len(u.facts("redispatch", "--reason", "cancelled")), 2)
	same(t, len(u.facts("query", "a.*", "--state", "published")), 3)
}
