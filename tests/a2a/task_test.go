package a2a

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"testing"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
	"factbus/tests/harness/drive"
)

func TestACancelStopsTheWorker(t *testing.T) {
	s := newSite(t)
	sleeper := s.Worker("--capability", "sleep", "--", "sleep", "100")
	drive.Work(t, s.bus, "echo", 1, echo)
	id := taskID(s.call("/a2a/sleep", "SendMessage", atOnce(message(text("z")))))
	sleeper.AwaitLog("claimed", 1)
	s.expect(s.call("/a2a/sleep", "GetTask", withID(id)), "TASK_STATE_WORKING")
	s.expect(s.call("/a2a/echo", "CancelTask", withID(id)), "-32001")
	s.expect(s.call("/a2a/sleep", "CancelTask", withID(id)), "TASK_STATE_CANCELED")
	sleeper.AwaitLog("stopped", 1)
	done := taskID(s.call("/a2a/echo", "SendMessage", message(text("a"))))
	s.expect(s.call("/a2a/echo", "CancelTask", withID(done)), "-32002")
}

func TestAFailureCarriesItsCause(t *testing.T) {
	s := newSite(t)
	s.Worker("--capability", "print", "--", "sh", "-c", "echo out of paper >&2; exit 1")
	s.expect(at(s.call("/a2a/print", "SendMessage", message(text("a"))), "result", "task", "status"), "TASK_STATE_FAILED", "out of paper")
}

func TestTasksAreListedNewestFirstInPages(t *testing.T) {
	s := newSite(t)
	drive.Work(t, s.bus, "echo", 1, echo)
	var ids []string
	for _, words := range []string{"a", "b", "c"} {
		ids = append(ids, taskID(s.call("/a2a", "SendMessage", message(text(words)))))
	}
	s.Output("factbus", "ask", "echo", "not through A2A")
	first := s.call("/a2a", "ListTasks", `{"pageSize":2}`)
	s.expect(first, `"tasks":[{"id":"`+ids[2], ids[1], `"totalSize":3`)
	rest := s.call("/a2a", "ListTasks", `{"includeArtifacts":true,"historyLength":0,"pageToken":"`+at(first, "result", "nextPageToken")+`"}`)
	s.expect(rest, `"tasks":[{"id":"`+ids[0], "artifacts", `"nextPageToken":""`)
	if strings.Contains(first, "artifacts") || strings.Contains(rest, "history") {
		t.Errorf("more than was asked for:\n%s%s", first, rest)
	}
	s.expect(s.call("/a2a", "ListTasks", `{"status":"TASK_STATE_WORKING"}`), `"tasks":[]`)
}

func TestAStreamTellsOfProgressAndTheResult(t *testing.T) {
	s := newSite(t)
	heard := make(chan struct{})
	drive.Work(t, s.bus, "slow", 1, func(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
		task.Progress("halfway")
		select {
		case <-heard:
		case <-ctx.Done():
		}
		return payload.OfText("there"), nil
	})
	response, err := http.Post(s.url+"/a2a", "application/json", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"SendStreamingMessage","params":`+message(text("go"))+`}`))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var events []string
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if event, isData := strings.CutPrefix(lines.Text(), "data: "); isData {
			if events = append(events, event); strings.Contains(event, "halfway") {
				close(heard)
			}
		}
	}
	s.expect(events[0], `"task":`, "TASK_STATE_SUBMITTED")
	s.expect(events[len(events)-2], "artifactUpdate", "there")
	s.expect(events[len(events)-1], "statusUpdate", "TASK_STATE_COMPLETED")
	s.expect(s.call("/a2a", "SubscribeToTask", withID(taskID(events[0]))), "-32004")
}

func TestAClientStartsAndCancelsARun(t *testing.T) {
	s := newSite(t)
	s.Worker("--capability", "shout", "--", "tr", "a-z", "A-Z")
	sleeper := s.Worker("--capability", "sleep", "--", "sleep", "100")
	s.Worker("--supervise", "--reviewer", "none", "--writer", "none")
	plan := `[{"data":{"steps":[{"id":"a","capability":"shout","task":"hello"}]}}]`
	s.expect(s.call("/a2a/supervise", "SendMessage", message(plan)), "TASK_STATE_COMPLETED", `"text":"HELLO"`)

	id := taskID(s.call("/a2a/supervise", "SendMessage", atOnce(message(strings.Replace(plan, "shout", "sleep", 1)))))
	drive.Eventually(t, "the run tells of its step", func() bool {
		return strings.Contains(s.call("/a2a", "GetTask", withID(id)), "0 of 1 steps done, a working")
	})
	s.expect(s.call("/a2a", "CancelTask", withID(id)), "TASK_STATE_CANCELED")
	sleeper.AwaitLog("cancelled", 1)
	drive.Eventually(t, "the run's claw has left", func() bool { return !strings.Contains(s.Output("factbus", "claws"), "run "+id) })
}
