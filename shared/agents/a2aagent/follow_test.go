package a2aagent_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func result(event string) string { return `{"jsonrpc":"2.0","id":"1","result":` + event + `}` }

func parts(text string) string { return fmt.Sprintf(`[{"kind":"text","text":%q}]`, text) }

func message(text string) string {
	return `{"kind":"message","role":"agent","parts":` + parts(text) + `}`
}

func status(state, text string) string {
	return fmt.Sprintf(`{"kind":"status-update","taskId":"t","status":{"state":%q,"timestamp":"2026-01-02T03:04:05","message":%s}}`, state, message(text))
}

func chunk(appends bool, parts string) string {
	return fmt.Sprintf(`{"kind":"artifact-update","taskId":"t","append":%v,"artifact":{"artifactId":"a","parts":%s}}`, appends, parts)
}

func task(state, more string) string {
	return fmt.Sprintf(`{"kind":"task","id":"t","status":{"state":%q}%s}`, state, more)
}

func stream(events ...string) string {
	var text strings.Builder
	for _, event := range events {
		text.WriteString("data: " + result(event) + "\r\n\r\n")
	}
	return text.String()
}

func TestAnAnswerIsWholeOrFailsWithTheCause(t *testing.T) {
	const thought = `[{"kind":"text","text":"hm","metadata":{"adk_thought":true}}]`
	const refusal = `{"jsonrpc":"2.0","id":"1","error":{"code":-32602,"message":"only images"}}`
	const staysOpen = ": open\n"
	working := func(text string) string { return status("working", text) }
	done, finished := status("completed", ""), result(task("completed", `,"artifacts":[{"parts":`+parts("all of it")+`}]`))
	var growing []string // over the limit in all, though each replaces the one before
	for n := range 200 {
		growing = append(growing, working(strings.Repeat("x", (n+1)<<10)))
	}
	for name, c := range map[string]struct{ sent, polled, want string }{
		"appended chunks":         {sent: stream(chunk(true, parts("a")), chunk(true, parts("b")), chunk(false, "[]"), done), want: "ab"},
		"replaced chunks":         {sent: stream(chunk(false, parts("draft")), chunk(false, parts("final")), done), want: "final"},
		"many chunks":             {sent: strings.Repeat(stream(chunk(true, parts("x"))), 5000) + stream(done), want: strings.Repeat("x", 5000)},
		"a bare closing task":     {sent: stream(chunk(false, parts("a")), task("completed", "")), want: "a"},
		"long numbers":            {sent: stream(chunk(false, `[{"data":{"n":12345678901234567891}}]`), done), want: `{"n":12345678901234567891}`},
		"thoughts":                {sent: stream(chunk(true, thought), chunk(true, `[{"text":"a","metadata":{"adk_thought":false}}]`), done), want: "a"},
		"only thoughts":           {sent: stream(chunk(true, thought), done), want: "failed: only its reasoning"},
		"pieces":                  {sent: stream(working("Hel"), working("lo"), done), want: "Hello"},
		"a closing piece":         {sent: stream(working("It is"), working(" so"), status("completed", ".")), want: "It is so."},
		"pieces and the whole":    {sent: stream(working("It is"), working(" so"), status("completed", "It is so")), want: "It is so"},
		"the text so far":         {sent: stream(working("It"), working("It is"), done), want: "It is"},
		"a long text so far":      {sent: stream(append(growing, done)...), want: strings.Repeat("x", 200<<10)},
		"notes and an answer":     {sent: stream(working("Searching"), status("completed", "4")), want: "4"},
		"a message on the way":    {sent: stream(working(""), message("wait"), chunk(false, parts("4")), done), want: "4"},
		"only messages":           {sent: stream(message("a "), message("b")), want: "a b"},
		"a message, left open":    {sent: stream(message("a")) + staysOpen, want: "a"},
		"an early end":            {sent: stream(chunk(false, parts("all"))), polled: finished, want: "all of it"},
		"half an event":           {sent: stream(working("")) + `data: {"resu`, polled: finished, want: "all of it"},
		"lost chunks":             {sent: stream(chunk(false, parts("all"))), polled: result(task("completed", "")), want: "failed: ended early"},
		"lost pieces":             {sent: stream(working("a ")), polled: result(task("completed", "")), want: "failed: ended early"},
		"recorded pieces":         {sent: stream(working("a ")), polled: result(task("completed", `,"history":[`+message("a ")+`,`+message("b")+`]`)), want: "a b"},
		"a plain answer":          {sent: finished, want: "all of it"},
		"a plain error":           {sent: refusal, want: "failed: only images"},
		"an error on the way":     {sent: stream(working("")) + "data: " + refusal + "\n\n", polled: result(working("")), want: "failed: only images"},
		"an error at a poll":      {sent: stream(working("")), polled: refusal, want: "failed: only images"},
		"a failure":               {sent: stream(chunk(false, parts("half")), status("failed", "no quota")), want: "failed: failed\nno quota"},
		"unknown":                 {sent: stream(status("unknown", "")) + staysOpen, polled: result(task("unknown", "")), want: "failed: state unknown"},
		"unknown at first":        {sent: stream(status("unknown", "")), polled: finished, want: "all of it"},
		"nothing":                 {want: "failed: neither a task nor a message"},
		"an endless answer":       {sent: strings.Repeat(stream(chunk(true, parts(strings.Repeat("x", 1<<20)))), 17), want: "failed: 16 MiB"},
		"an answer of many parts": {sent: result(task("completed", `,"history":[`+strings.Repeat("{},", 1<<20)+`{}]`)), want: "failed: million"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, ask(t, serve(t, oldCard, func(w http.ResponseWriter, r *http.Request, body string) {
				if !strings.Contains(body, "message/stream") {
					fmt.Fprint(w, c.polled)
					return
				}
				if fmt.Fprint(w, c.sent); strings.HasSuffix(c.sent, staysOpen) {
					w.(http.Flusher).Flush()
					<-r.Context().Done()
				}
			})), c.want)
		})
	}
}

func TestTheRESTBindingIsFollowed(t *testing.T) {
	for version, c := range map[string]struct{ path, parts string }{
		"1.0": {"/tasks/t", `[{"data":{"a":1}},{"url":"https://example.com/a"}]`},
		"0.3": {"/v1/tasks/t", `[{"data":{"data":{"a":1}}},{"file":{"fileWithUri":"https://example.com/a"}}]`},
	} {
		card := `{"supportedInterfaces":[{"url":"SELF","protocolBinding":"HTTP+JSON","protocolVersion":"` + version + `"}]}`
		expect(t, ask(t, serve(t, card, func(w http.ResponseWriter, r *http.Request, _ string) {
			switch {
			case r.Method == http.MethodPost:
				fmt.Fprint(w, `{"task":{"id":"t","status":{"state":"TASK_STATE_SUBMITTED"}}}`)
			case r.URL.Path == c.path:
				fmt.Fprint(w, `{"id":"t","status":{"state":"TASK_STATE_COMPLETED"},"artifacts":[{"parts":`+c.parts+`}]}`)
			default:
				http.NotFound(w, r)
			}
		})), `{"parts":[{"data":{"a":1}},{"url":"https://example.com/a"}]}`)
	}
}
