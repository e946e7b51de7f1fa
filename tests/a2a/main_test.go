// Package a2a tests A2A in both directions through the built binary. It writes the JSON by hand, so no library hides the wire.
package a2a

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"factbus/shared/client"
	"factbus/shared/core/rules"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
)

type site struct {
	drive.Shell
	t   *testing.T
	url string
	bus *client.Client
}

func newSite(t *testing.T) site {
	t.Parallel()
	url := harness.Serve(t).URL
	bus, _ := client.New(url, "")
	return site{drive.On(t, url), t, url, bus}
}

func echo(_ context.Context, task *worker.Task) (protocol.JSON, error) {
	task.AttachFiles(task.Files...)
	return task.Payload, nil
}

// recite answers with all that it was told: the earlier turns, the inputs and the text.
func recite(_ context.Context, task *worker.Task) (protocol.JSON, error) {
	var all []string
	for _, turn := range task.History {
		all = append(all, payload.Text(turn.Asked))
	}
	for _, input := range task.Inputs {
		all = append(all, "input "+payload.Text(input.Payload))
	}
	return payload.OfText(strings.Join(append(all, payload.Text(task.Payload)), ", ")), nil
}

func (s site) fetch(method, path, body string, header ...string) string {
	s.t.Helper()
	request, _ := http.NewRequest(method, s.url+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	for _, line := range header {
		name, value, _ := strings.Cut(line, ": ")
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	whole, _ := io.ReadAll(response.Body)
	return string(whole)
}

func (s site) call(path, method, params string, header ...string) string {
	s.t.Helper()
	return s.fetch(http.MethodPost, path, fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":%q,"params":%s}`, method, params), header...)
}

// message is the params of a send. More members of the message may follow its parts.
func message(parts string, more ...string) string {
	return fmt.Sprintf(`{"message":{"messageId":%q,"role":"ROLE_USER",%s}}`, rules.NewID(), strings.Join(append([]string{`"parts":` + parts}, more...), ","))
}

func text(words string) string { return fmt.Sprintf(`[{"text":%q}]`, words) }

func atOnce(params string) string { return `{"configuration":{"returnImmediately":true},` + params[1:] }

func withID(id string) string { return fmt.Sprintf(`{"id":%q}`, id) }

// at returns what lies down a path of member names, as text.
func at(document string, path ...string) string {
	for _, name := range path {
		var members map[string]protocol.JSON
		_ = jsonio.Decode([]byte(document), &members) // what is no object has no members
		document = string(members[name])
	}
	return strings.Trim(document, `"`)
}

func taskID(answer string) string { return at(answer, "result", "task", "id") }

func (s site) expect(got string, wanted ...string) {
	s.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			s.t.Errorf("want %s in %.1500s", want, got)
		}
	}
}
