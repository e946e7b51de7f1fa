package serve

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

var keyText = regexp.MustCompile(`fbk_\w+`)

func TestABusWithoutKeysRefusesWebPages(t *testing.T) {
	bus := harness.Serve(t)
	get(t, bus.URL+"/stats", "Origin", "http://localhost:5173").Want(t, 200)
	for _, header := range [][]string{{"Origin", "https://pages.example"}, {"Origin", "null"}, {"Host", "localhost.example"}} {
		for _, path := range []string{"/stats", "/health", "/ws/any"} {
			get(t, bus.URL+path, header...).Want(t, 403)
		}
	}
}

func TestOffLoopbackTheFirstStartMakesAKey(t *testing.T) {
	dir := t.TempDir()
	first := harness.Serve(t, "--data", dir, "--listen", "0.0.0.0:0")
	key, url := keyText.FindString(first.Greeting), "http://127.0.0.1:"+portOf(first)
	get(t, url+"/health").Want(t, 200)
	get(t, url+"/stats").Want(t, 401)
	get(t, url+"/facts?state=asleep").Want(t, 401)
	get(t, url+"/k/"+key+"x/stats").Want(t, 401)
	get(t, url+"/k/"+key+"/stats").Want(t, 200)
	get(t, url+"/stats", "Authorization", "Bearer "+key, "Host", "bus.example").Want(t, 200)
	if err := first.Stop(); err != nil || strings.Contains(first.Log(), key) {
		t.Fatalf("it ended with %v, and logged %q", err, first.Log())
	}

	rescue := harness.Succeeds(t, nil, "keys", "create", "--role", "admin", "--data", dir)
	second := harness.Serve(t, "--data", dir)
	if keyText.MatchString(second.Greeting) {
		t.Errorf("the second start showed a key:\n%s", second.Greeting)
	}
	get(t, second.URL+"/stats").Want(t, 401)
	get(t, second.URL+"/admin/keys", "X-Admin-Key", key).Want(t, 200)
	get(t, second.URL+"/admin/keys", "X-Admin-Key", rescue).Want(t, 200)
}

func TestKeysHaveRolesAndAreRevokedAtOnce(t *testing.T) {
	bus := harness.Serve(t)
	env := []string{"FACTBUS_URL=" + bus.URL}
	harness.Fails(t, "first key must have the role admin", env, "keys", "create")
	env = append(env, "FACTBUS_KEY="+harness.Succeeds(t, env, "keys", "create", "boss", "--role", "admin"))
	agent := harness.Succeeds(t, env, "keys", "create", "worker")
	reader := harness.Succeeds(t, env, "keys", "create", "viewer", "--role", "reader")
	list := harness.Succeeds(t, env, "keys", "list")
	idOf := func(name string) string {
		return regexp.MustCompile(`(?m)^(\w+) .* ` + name + `$`).FindStringSubmatch(list)[1]
	}
	if keyText.MatchString(list) {
		t.Errorf("the list shows a secret:\n%s", list)
	}

	t.Setenv("FACTBUS_URL", bus.URL+"/k/"+reader)
	wire.Call(t, "GET", "/facts", nil).Want(t, 200)
	wire.Call(t, "POST", "/claws/connect", wire.Obj{"name": "n"}).Want(t, 403)
	t.Setenv("FACTBUS_URL", bus.URL+"/k/"+agent)
	c := wire.Connect(t, nil)
	id := c.Publish("a", nil)
	wire.Call(t, "DELETE", "/admin/facts/"+id, nil).Want(t, 403)
	wire.Call(t, "POST", "/facts/"+id+"/cancel", nil).Want(t, 403)
	wire.Call(t, "GET", "/admin/export", nil).Want(t, 403)

	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, wire.URL()+"/ws/"+c.ID, nil)
	if err == nil {
		err = socket.Write(ctx, websocket.MessageText, []byte(`{"action":"subscribe"}`))
	}
	if err == nil {
		_, _, err = socket.Read(ctx)
	}
	if err != nil {
		t.Fatal(err)
	}
	harness.Succeeds(t, env, "keys", "revoke", idOf("worker"))
	c.TryPublish("a", nil).Want(t, 401)
	for err == nil {
		_, _, err = socket.Read(ctx)
	}
	if websocket.CloseStatus(err) != websocket.StatusPolicyViolation {
		t.Errorf("the revoked key's socket ended with %v", err)
	}
	harness.Fails(t, "last admin key", env, "keys", "revoke", idOf("boss"))
}
