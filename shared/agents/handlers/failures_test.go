package handlers

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

// verdict is what the bus would be told, in a few words.
func verdict(err error) string {
	failure, marked := errors.AsType[*worker.Failure](err)
	switch {
	case err == nil:
		return "resolved"
	case !marked:
		return "failed"
	case failure.BackEndWorks:
		return "suspect"
	case failure.RetryAfter > 0:
		return fmt.Sprint(failure.Outcome, " ", failure.RetryAfter)
	}
	return string(failure.Outcome)
}

func handle(t *testing.T, handler worker.Handler) string {
	bus, _ := client.New("http://127.0.0.1:1", "") // it is only named to a command, and never called
	_, err := handler.Handle(t.Context(), &worker.Task{Fact: &protocol.Fact{Payload: payload.OfText("the task")}, Bus: bus})
	return verdict(err)
}

func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// backEnd answers the task in one way, and any other request in another.
func backEnd(t *testing.T, task, other http.HandlerFunc) *url.URL {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "the task") {
			task(w, r)
		} else {
			other(w, r)
		}
	}))
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL)
	return address
}

func TestAPlainRefusalSaysWhoseFaultItIs(t *testing.T) {
	const noon, later = "Sat, 02 Jan 2027 12:00:00 GMT", "Sat, 02 Jan 2027 12:01:30 GMT"
	for i, c := range []struct {
		want   string
		answer http.HandlerFunc
	}{
		{"throttled", answer(429, "")},
		{"throttled", answer(529, "", "Retry-After", "soon")},
		{"throttled", answer(429, "", "Retry-After", "NaN")},
		{"throttled", answer(429, `[{"error": {"status": "RESOURCE_EXHAUSTED", "message": "You exceeded your current quota"}}]`)},
		{"throttled 7s", answer(503, "", "Retry-After", "7")},
		{"throttled 8760h0m0s", answer(429, "", "Retry-After", "1e300")},
		{"throttled 1m30s", answer(429, "", "Date", noon, "Retry-After", later)},
		{"throttled 250ms", answer(429, "", "Retry-After", "1", "retry-after-ms", "250")},
		{"unavailable", answer(429, `{"error": {"type": "insufficient_quota"}}`)},
		{"unavailable", answer(400, `{"error": {"type": "invalid_request_error", "message": "Your credit balance is too low."}}`)},
		{"unavailable", answer(400, `[{"error": {"code": 400, "message": "API key not valid."}}]`)},
		{"unavailable", answer(401, "")},
		{"unavailable", answer(403, "")},
		{"unavailable", answer(404, "")},
		{"never", answer(400, `{"error": {"code": "context_length_exceeded"}}`)},
		{"never", answer(413, "<html>")},
		{"never", answer(422, `{"detail": [{"input": "invalid_api_key"}]}`)},
		{"never", answer(429, `{"error": {"code": "rate_limit_exceeded", "message": "Request too large for this model"}}`)},
		{"failed", answer(409, "")},
	} {
		address := backEnd(t, c.answer, func(http.ResponseWriter, *http.Request) { t.Errorf("case %d was probed", i) })
		if chat, hook := handle(t, Chat{URL: address}), handle(t, Webhook{URL: address}); chat != c.want || hook != c.want {
			t.Errorf("case %d: a chat is %s and a webhook %s, want %s", i, chat, hook, c.want)
		}
	}
}

func TestAProbeTellsABrokenBackEndFromATaskThatBreaksIt(t *testing.T) {
	works := answer(200, whole(`{"content": "OK"}`, `"stop"`))
	for name, c := range map[string]struct {
		answer         http.HandlerFunc
		chat, unprobed string
	}{
		"500":            {answer(500, ""), "failed", "failed"},
		"502":            {answer(502, ""), "suspect", "unavailable"},
		"503":            {answer(503, ""), "suspect", "unavailable"},
		"504":            {answer(504, ""), "suspect", "unavailable"},
		"a reset":        {hangUp, "suspect", "failed"},
		"a late hang-up": {answer(200, four+two[:30], "Content-Length", "999"), "failed", "failed"},
	} {
		alone, always := backEnd(t, c.answer, works), backEnd(t, c.answer, c.answer)
		got := [...]string{handle(t, Chat{URL: alone}), handle(t, Chat{URL: always}), handle(t, Webhook{URL: always})}
		if want := [...]string{c.chat, "unavailable", c.unprobed}; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestABackEndThatIsNotReachedIsUnavailable(t *testing.T) {
	address := backEnd(t, hangUp, hangUp)
	address.Scheme = "https"
	closed := httptest.NewServer(nil)
	closed.Close()
	gone, _ := url.Parse(closed.URL)
	for _, handler := range []worker.Handler{Webhook{URL: address}, Webhook{URL: gone}, Chat{URL: gone}, Command{t.TempDir() + "/missing"}} {
		if got := handle(t, handler); got != "unavailable" {
			t.Errorf("%v is %s", handler, got)
		}
	}
}

func TestAnErrorInAStreamCountsAsItsStatusWould(t *testing.T) {
	for body, want := range map[string]string{
		four + `data: {"error": {"code": 429}}`:                                                "throttled",
		four + "event: error\ndata: " + `{"type":"error","error":{"type":"overloaded_error"}}`: "throttled",
		`data: {"error": {"type": "invalid_request_error", "code": "invalid_api_key"}}`:        "unavailable",
		`data: {"choices": [{"error": {"code": "502"}}]}`:                                      "unavailable",
		`data: {"object": "error", "code": 400}`:                                               "never",
		`{"error": {"code": "insufficient_quota"}}`:                                            "unavailable",
		whole(`{"content": "4"}, "error": {"code": 502}`, `"error"`):                           "failed",
		four + `data: {"error": "odd"}`:                                                        "failed",
		four:                                                                                   "failed",
	} {
		if _, err := new(completion).read(strings.NewReader(body)); verdict(err) != want {
			t.Errorf("%q is %s, want %s", body, verdict(err), want)
		}
	}
}

func TestACommandSaysLaterOrNeverByItsExitCode(t *testing.T) {
	for code, want := range map[string]string{"75": "later", "65": "never", "1": "failed", "0": "resolved"} {
		if got := handle(t, Command{"sh", "-c", "exit " + code}); got != want {
			t.Errorf("exit %s is %s, want %s", code, got, want)
		}
	}
}

func TestOpenClawsWordsSayWhoseFaultItIs(t *testing.T) {
	for words, want := range map[string]string{
		"⚠️ API rate limit reached. Please try again later.": "throttled",
		"⚠️ API provider returned a billing error":           "unavailable",
		"Context overflow: prompt too large for the model.":  "never",
		"Something went wrong":                               "failed",
	} {
		_, err := openClawReply(fmt.Appendf(nil, `{"status": "ok", "result": {"payloads": [{"text": %q, "isError": true}]}}`, words))
		if verdict(err) != want {
			t.Errorf("%s is %s, want %s", words, verdict(err), want)
		}
	}
}
