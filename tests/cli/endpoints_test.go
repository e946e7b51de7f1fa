package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// endpoint serves a function of each request and its body.
func endpoint(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, body string)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		answer(w, r, string(body))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestWebhook(t *testing.T) {
	u := newUser(t)
	address := endpoint(t, func(w http.ResponseWriter, r *http.Request, body string) {
		switch body {
		case `{"text":"fail"}`:
			http.Error(w, "the workflow broke", http.StatusInternalServerError)
		case `{"text":"half"}`:
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"rows": [1, 2`)
		case `{"text":"drop"}`:
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "The causes are")
		case `{"text":"move"}`:
			http.Redirect(w, r, "/login", http.StatusFound)
		default:
			fmt.Fprintf(w, `{"got": %s, "as": %q, "attempt": %s}`, body, r.Header.Get("X-Team"), r.Header.Get("X-Factbus-Attempt"))
		}
	})
	worker := u.Worker("--capability", "hook", "--webhook", address+"/secret-path", "--header", "X-Team: blue")
	same(t, u.output("ask", "hook", "hi"), `{"got":{"text":"hi"},"as":"blue","attempt":1}`)
	u.run("ask", "--attempts", "1", "hook", "fail").Expect(2, "500", "the workflow broke")
	u.run("ask", "--attempts", "1", "hook", "move").Expect(2, "302")
	u.run("ask", "--attempts", "1", "hook", "half").Expect(2, "cut short")
	u.run("ask", "--attempts", "1", "hook", "drop").Expect(2, "cut short")
	same(t, strings.Contains(worker.Stderr.String()+u.output("query", "--json"), "secret-path"), false)
}

func TestChat(t *testing.T) {
	u := newUser(t)
	address := endpoint(t, func(w http.ResponseWriter, r *http.Request, body string) {
		request := decode[struct {
			Model    string              `json:"model"`
			Messages []map[string]string `json:"messages"`
		}](t, body)
		reply, finish := "", "stop"
		for _, message := range request.Messages {
			reply += message["role"][:1] + "(" + message["content"] + ")"
		}
		switch {
		case r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer sesame" || request.Model != "small":
			http.Error(w, "not so", http.StatusBadRequest)
			return
		case strings.Contains(reply, "ramble"):
			finish = "length"
		}
		fmt.Fprintf(w, `{"choices": [{"finish_reason": %q, "message": {"content": %q}}]}`, finish, reply)
	})
	for i, path := range []string{"", "/v1/", "/v1/chat/completions"} {
		capability := fmt.Sprint("chat", i)
		u.With("FACTBUS_CHAT_KEY=sesame").Worker("--capability", capability, "--chat", address+path, "--model", "small", "--system", "S")
		same(t, u.output("ask", "--thread", capability, capability, "one"), "s(S)u(one)")
	}
	same(t, u.output("ask", "--thread", "chat0", "chat1", "two"), "s(S)u(one)a(s(S)u(one))u(two)")
	input := u.output("publish", "note", "--text", "N")
	same(t, u.output("ask", "--input", input, "chat0", "sum"), fmt.Sprintf("s(S)u(sum\n\n<input fact_id=%q fact_type=\"note\">\nN\n</input>)", input))
	u.run("ask", "--attempts", "1", "chat0", "ramble").Expect(2, "cut short")
}
