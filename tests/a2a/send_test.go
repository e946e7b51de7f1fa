package a2a

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"factbus/tests/harness/drive"
)

func TestAnyWorkerIsAnAgentForBothVersions(t *testing.T) {
	s := newSite(t)
	s.Worker("--capability", "shout", "--", "tr", "a-z", "A-Z")
	answer := s.call("/a2a/shout", "SendMessage", message(text("hello")))
	s.expect(answer, "TASK_STATE_COMPLETED", `"parts":[{"text":"HELLO"}]`)
	s.expect(s.Output("factbus", "get", taskID(answer), "--json"), `"payload":{"text":"hello"}`)

	old := s.call("/a2a/shout/", "message/send", `{"message":{"kind":"message","messageId":"m","role":"user","parts":[{"kind":"text","text":"old"}]}}`)
	s.expect(old, `"kind":"task"`, `"state":"completed"`, `"text":"OLD"`)
	s.expect(s.call("/a2a", "tasks/get", withID(at(old, "result", "id"))), `"text":"OLD"`, `"messageId":"m"`)
}

func TestTheSharedAddressRoutesBySkill(t *testing.T) {
	s := newSite(t)
	s.Worker("--capability", "shout", "--", "tr", "a-z", "A-Z")
	s.expect(s.call("/a2a", "SendMessage", message(text("only"))), "ONLY")
	s.Worker("--capability", "mask", "--", "tr", "a-z", "x")
	s.expect(s.call("/a2a", "SendMessage", message(text("abc"), `"metadata":{"skill":"mask"}`)), `"xxx"`)
	s.expect(s.call("/a2a", "SendMessage", message(text("abc"))), "-32602", "on offer: mask, shout")
	s.expect(s.call("/a2a/shuot", "SendMessage", message(text("abc"))), "-32602", "no live worker")
}

func TestPartsArriveWhole(t *testing.T) {
	s := newSite(t)
	drive.Work(t, s.bus, "echo", 1, echo)
	for _, parts := range []string{
		`[{"data":{"a":[1,2.5,null]}}]`,
		`[{"data":{"text":"still data"}}]`,
		`[{"data":{"parts":[{"text":"still data"}]}}]`,
		`[{"data":{"input_fact_ids":7}}]`,
		`[{"data":[1,2]}]`,
		`[{"text":"# Hi","mediaType":"text/markdown","metadata":{"a":1}}]`,
		`[{"text":"see"},{"url":"https://example.com/a.pdf"},{"raw":"AP8Q","filename":"a.bin","mediaType":"application/octet-stream"}]`,
	} {
		s.expect(at(s.call("/a2a/echo", "SendMessage", message(parts)), "result", "task", "artifacts"), `"parts":`+parts)
	}
	markup := strings.Repeat("<", 60_000) // which would not fit if it were kept escaped
	s.expect(s.call("/a2a/echo", "SendMessage", message(fmt.Sprintf(`[{"text":%q},{"text":"b"}]`, markup))), "TASK_STATE_COMPLETED")
	long := strings.Repeat("长", 1<<20)
	s.expect(s.call("/a2a/echo", "SendMessage", message(text(long))), `"text":"`+long+`"`)
	file := func(size int) string { return base64.StdEncoding.EncodeToString(make([]byte, size)) }
	s.expect(s.call("/a2a/echo", "SendMessage", message(`[{"raw":"`+file(100<<10)+`","filename":"../../a"}]`)), `"raw":"`+file(100<<10), `"filename":"a"`)
	s.expect(s.call("/a2a/echo", "SendMessage", message(`[{"raw":"`+file(7<<20)+`"}]`)), "error", "8 MiB")

	s.Worker("--capability", "draw", "--", "sh", "-c", `head -c 20000000 /dev/zero > "$FACTBUS_OUTPUT/large"`)
	linked := at(s.call("/a2a/draw", "SendMessage", message(text("x"))), "result", "task", "artifacts")
	if address := regexp.MustCompile(`"url":"` + s.url + `([^"]+)`).FindStringSubmatch(linked); address == nil || len(s.fetch(http.MethodGet, address[1], "")) != 20e6 {
		t.Errorf("a large file is not behind a link: %.300s", linked)
	}
}

func TestAContextKeepsAConversation(t *testing.T) {
	s := newSite(t)
	drive.Work(t, s.bus, "talk", 1, recite)
	say := func(words string, more ...string) string {
		return s.call("/a2a/talk", "SendMessage", message(text(words), more...))
	}
	first := say("one")
	given := at(first, "result", "task", "contextId")
	say("two", `"contextId":"`+given+`"`)
	s.expect(say("three", `"contextId":"`+given+`"`), `"one, two, three"`, `"contextId":"`+given)
	say("uno", `"contextId":"my chat: *"`)
	s.expect(say("dos", `"contextId":"my chat: *"`), `"uno, dos"`, `"contextId":"my chat: *"`)
	s.expect(say("about that", `"referenceTaskIds":["`+taskID(first)+`"]`), "input one")
	s.expect(s.call("/a2a", "ListTasks", `{"contextId":"`+given+`"}`), `"totalSize":3`)
	s.expect(say("more", `"taskId":"`+taskID(first)+`"`), "-32004", "contextId")
}

func TestARepeatedMessageMakesNoSecondTask(t *testing.T) {
	s := newSite(t)
	worker := s.Worker("--capability", "shout", "--", "tr", "a-z", "A-Z")
	params := message(text("once"))
	id := taskID(s.call("/a2a/shout", "SendMessage", params))
	s.expect(s.call("/a2a/shout", "SendMessage", strings.Replace(params, "once", "other", 1)), "-32602", "another message")
	worker.Signal(syscall.SIGTERM)
	worker.Wait()
	s.expect(s.call("/a2a/shout", "SendMessage", params), id, "ONCE")
	s.expect(s.call("/a2a", "ListTasks", `{}`), `"totalSize":1`)
}

func TestBadCallsAreRefused(t *testing.T) {
	s := newSite(t)
	drive.Work(t, s.bus, "echo", 1, echo)
	for _, c := range []struct{ method, params, code string }{
		{"SendMessage", `{}`, "-32602"},
		{"SendMessage", message(`[]`), "-32602"},
		{"SendMessage", message(`[null]`), "-32602"},
		{"message/send", `{}`, "-32602"},
		{"SendMessage", message(text("a"), `"contextId":"`+strings.Repeat("c", 300)+`"`), "-32602"},
		{"SendMessage", message(text("a"), `"taskId":"none"`), "-32001"},
		{"SendMessage", message(text("a"), `"referenceTaskIds":["none"]`), "-32001"},
		{"SendStreamingMessage", `{}`, "-32602"},
		{"GetTask", withID("none"), "-32001"},
		{"CancelTask", withID("none"), "-32001"},
		{"ListTasks", `{"pageSize":101}`, "-32602"},
		{"ListTasks", `{"pageToken":"x"}`, "-32602"},
		{"CreateTaskPushNotificationConfig", `{}`, "-32003"},
		{"Dance", `{}`, "-32601"},
	} {
		s.expect(s.call("/a2a/echo", c.method, c.params), `"code":`+c.code)
	}
	s.expect(s.call("/a2a", "ListTasks", `{}`, "A2A-Version: 2.0"), "-32009", `"id":7`)
	s.expect(s.fetch(http.MethodPost, "/a2a", "{"), "-32700")
}
