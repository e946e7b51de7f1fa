package a2a

import (
	"net/http"
	"strings"
	"testing"
)

const card = "/.well-known/agent-card.json"

func (s site) card(path string, header ...string) string {
	text := s.fetch(http.MethodGet, path+card, "", header...)
	return strings.Join(strings.Fields(text), "")
}

func TestCardsListWhatIsLive(t *testing.T) {
	s := newSite(t)
	s.expect(s.card(""), `"skills":[]`)
	s.Worker("--capability", "shout,a b", "--description", "Loud", "--", "cat")
	s.expect(s.card(""), `"id":"shout"`, `"id":"ab"`, `"url":"`+s.url+`/a2a"`, `"streaming":true`, `"protocolVersion":"1.0"`, `"preferredTransport":"JSONRPC"`)
	s.expect(s.card("/a2a/a%20b"), `"url":"`+s.url+`/a2a/a%20b"`, `"description":"Loud"`)
	s.expect(s.card("/a2a/shout", "X-Forwarded-Proto: https", "X-Forwarded-Host: bus.example"), `"url":"https://bus.example/a2a/shout"`)
	s.expect(s.card("/a2a/whisper"), "not_found")
	if pure := s.card("", "A2A-Version: 1.0"); strings.Contains(pure, "preferredTransport") || strings.Contains(pure, "security") {
		t.Errorf("a 1.0 card of a bus without keys: %s", pure)
	}
}

func TestKeysApply(t *testing.T) {
	s := newSite(t)
	admin := s.With("FACTBUS_KEY=" + s.Output("factbus", "keys", "create", "--role", "admin"))
	mine, other := admin.Output("factbus", "keys", "create", "mine"), admin.Output("factbus", "keys", "create", "other")
	reader := admin.Output("factbus", "keys", "create", "reader", "--role", "reader")
	admin.Worker("--capability", "secret", "--", "cat")

	s.expect(s.card("/k/"+mine), `/k/`+mine+`/a2a"`, `"id":"secret"`)
	byHeader, stranger := s.card("", "Authorization: Bearer "+mine), s.card("")
	s.expect(byHeader, `"id":"secret"`, `"scheme":"Bearer"`)
	s.expect(stranger, `"skills":[]`, `"scheme":"Bearer"`)
	if strings.Contains(byHeader+stranger, "fbk_") {
		t.Errorf("a card shows a key:\n%s\n%s", byHeader, stranger)
	}
	s.expect(s.card("/k/wrong"), "bad_key")

	params := message(text("a"), `"contextId":"1"`)
	s.expect(s.call("/a2a", "SendMessage", params), "bad_key")
	s.expect(s.call("/k/"+reader+"/a2a", "SendMessage", params), "forbidden")
	id := taskID(s.call("/k/"+mine+"/a2a", "SendMessage", params))
	s.expect(s.call("/a2a", "GetTask", withID(id), "Authorization: Bearer "+mine), "TASK_STATE_COMPLETED")
	s.expect(s.call("/k/"+other+"/a2a", "GetTask", withID(id)), "-32001")
	if theirs := taskID(s.call("/k/"+other+"/a2a", "SendMessage", params)); theirs == id || theirs == "" {
		t.Errorf("another key's message of the same id made task %q, and mine %q", theirs, id)
	}
	s.expect(s.call("/k/"+other+"/a2a", "ListTasks", `{"contextId":"1"}`), `"totalSize":1`)
}
