package cli_test

import (
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"factbus/tests/harness/drive"
)

func TestTheDoctorNamesWhatIsWrong(t *testing.T) {
	u := newUser(t)
	u.run("doctor", "--url", "http://127.0.0.1:1").Expect(1, "key     FAILED", "Nothing answers")

	busURL, _ := url.Parse(u.bus.URL)
	proxy := httputil.NewSingleHostReverseProxy(busURL)
	through := func(spoil func(*http.Request)) *drive.Process {
		return u.run("doctor", "--url", endpoint(t, func(w http.ResponseWriter, r *http.Request, body string) {
			r.Body = io.NopCloser(strings.NewReader(body))
			spoil(r)
			proxy.ServeHTTP(w, r)
		}))
	}
	through(func(r *http.Request) { r.Header.Del("Upgrade") }).Expect(1, "rest    ok", "socket  FAILED", "WebSockets")
	through(func(r *http.Request) { r.URL.Path = strings.Replace(r.URL.Path, "/blobs", "/lost", 1) }).Expect(1, "task    ok", "file    FAILED", "cannot store files", "timer   ok")
	same(t, strings.Count(u.output("doctor"), " ok "), 6)

	admin := u.output("keys", "create", "--role", "admin")
	u.run("doctor").Expect(1, "key     FAILED", "FACTBUS_KEY")
	u.run("doctor", "--key", u.output("keys", "create", "--role", "reader", "--key", admin)).Expect(1, "role agent or admin")
}
