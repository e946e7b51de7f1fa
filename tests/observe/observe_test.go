// Package observe tests what the built binary shows of itself: its API's description, metrics, logs and dashboard.
package observe

import (
	"encoding/json"
	"net/http"
	"testing"

	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

// serve runs a bus with keys, and points package wire at it as an admin.
func serve(t *testing.T, args ...string) (bus *harness.Bus, adminKey string) {
	bus = harness.Serve(t, args...)
	t.Setenv("FACTBUS_URL", bus.URL)
	adminKey = makeKey(t, "admin")
	t.Setenv("FACTBUS_URL", bus.URL+"/k/"+adminKey)
	return bus, adminKey
}

func makeKey(t *testing.T, role string) string {
	return wire.Call(t, "POST", "/admin/keys", wire.Obj{"name": "the " + role, "role": role}).Want(t, http.StatusOK).Obj()["key"].(string)
}

func get(t *testing.T, url string, status int) wire.Reply {
	t.Helper()
	reply, err := wire.Do("GET", url, nil)
	if err != nil {
		t.Fatal(err)
	}
	return reply.Want(t, status)
}

func decode(t *testing.T, text []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}

func TestWhatShowsTheWorkNeedsAReadersKey(t *testing.T) {
	bus, _ := serve(t)
	reader := makeKey(t, "reader")
	claw := wire.Connect(t, nil)
	for _, path := range []string{"/whoami", "/overview", "/history", "/metrics", "/claws/" + claw.ID, "/facts/" + claw.Publish("task", nil) + "/why"} {
		get(t, bus.URL+path, http.StatusUnauthorized)
		get(t, bus.URL+"/k/"+reader+path, http.StatusOK)
	}
	get(t, bus.URL+"/ws/watch", http.StatusUnauthorized)
	wire.Has(t, get(t, bus.URL+"/k/"+reader+"/whoami", http.StatusOK).Obj(), wire.Obj{"name": "the reader", "role": "reader"})
}
