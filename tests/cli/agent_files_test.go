package cli_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"factbus/shared/support/jsonio"
	"factbus/tests/harness"
	"factbus/tests/harness/outside"
)

const (
	aPNG = "\x89PNG\r\n\x1a\n\x00\xff"
	aPDF = "%PDF-1.7\n\xe2\xe3"
)

func inBase64(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }

func (u user) save(name, data string) string {
	path := filepath.Join(u.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
		u.t.Fatal(err)
	}
	return path
}

func TestAModelGetsEachFileInItsOwnForm(t *testing.T) {
	u := newUser(t)
	model := outside.Model(t, func(c outside.Conversation) outside.Reply {
		return outside.Reply{Text: "Sent " + string(jsonio.Encode(c.Request["messages"]))}
	})
	u.Worker("--capability", "look", "--chat", model, "--model", "any")
	sent := u.output("ask", "look", "Compare", "--file", u.save("a.png", aPNG), "--file", u.save("b.pdf", aPDF), "--file", u.save("c.txt", "\uFEFFnotes"))
	says(t, sent, `"url":"data:image/png;base64,`+inBase64(aPNG), `"file_data":"data:application/pdf;base64,`+inBase64(aPDF), `"filename":"b.pdf"`, `\"c.txt\">\nnotes`)
	says(t, u.Run(aPNG, "factbus", "ask", "look").Stdout.String(), `"url":"data:image/png;base64,`+inBase64(aPNG))
	u.run("ask", "look", "Listen", "--file", u.save("d.zip", "PK\x03\x04\x00")).Expect(2, "rejected", `"d.zip" is application/zip`)

	long := strings.Repeat("长", 400_000)
	says(t, u.Run(long, "factbus", "ask", "look").Stdout.String(), `"content":"`+long+`"`)
}

func TestAWebhookTakesAndGivesFiles(t *testing.T) {
	u := newUser(t)
	u.Worker("--capability", "hook", "--webhook", endpoint(t, func(w http.ResponseWriter, _ *http.Request, body string) {
		switch {
		case strings.Contains(body, "download"):
			w.Header().Set("Content-Disposition", `attachment; filename="../chart.png"`)
			fmt.Fprint(w, aPNG)
		case strings.Contains(body, "escape"):
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"factbus_files": [{"name": "../../x", "data": "aGk="}]}`)
		default:
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, body)
		}
	}))
	out := t.TempDir()
	same(t, u.output("ask", "hook", "echo", "--file", u.save("b.pdf", aPDF), "--output", out), "echo")
	u.output("ask", "hook", "download", "--output", out)
	for name, want := range map[string]string{"b.pdf": aPDF, "chart.png": aPNG} {
		got, _ := os.ReadFile(filepath.Join(out, name))
		same(t, string(got), want)
	}
	u.run("ask", "--attempts", "1", "hook", "escape", "--output", out).Expect(2, "../../x")
}

func TestMCPCarriesFilesAndLongTexts(t *testing.T) {
	u := newUser(t)
	u.script("copy", `cat; cp -R "$FACTBUS_FILES/." "$FACTBUS_OUTPUT"`)
	long := strings.Repeat("长", 400_000)
	for _, transport := range []mcp.Transport{
		overHTTP(u.bus.URL + "/mcp/alice?capability_offer=none"),
		&mcp.CommandTransport{Command: harness.Command(nil, "mcp", "bob", "--url", u.bus.URL, "--capability", "none")},
	} {
		session := openSession(t, transport)
		call := callerOn(t, session)
		published := call("publish", fmt.Sprintf(`{"fact_type": "job", "need_capabilities": ["copy"], "payload": {"text": %q},
			"files": [{"name": "a.png", "blob": %q}, {"name": "b.txt", "text": "notes"}]}`, long, inBase64(aPNG)))
		id := decode[struct {
			ID string `json:"fact_id"`
		}](t, published).ID
		_, answer, _ := strings.Cut(call("query", `{"fact_id": "`+id+`", "wait_seconds": 20}`), "job.result")
		same(t, strings.Contains(answer, long), true)
		uris := regexp.MustCompile(`factbus:///[^"]+`).FindAllString(answer, -1)
		read, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uris[0]})
		if err != nil {
			t.Fatal(err)
		}
		same(t, string(read.Contents[0].Blob), aPNG)
		same(t, call("query", `{"uri": "`+uris[1]+`"}`), "notes")
		says(t, call("publish", `{"fact_type": "job", "payload": {}, "files": [{"name": "../a", "text": ""}]}`), "refused", "../a")
	}
}
