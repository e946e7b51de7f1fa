// Package keys tests spaces and narrow keys from outside. It starts its own bus, unless FACTBUS_ROOT_URL and FACTBUS_ADMIN_KEY name one.
package keys

import (
	"errors"
	"log"
	"os"
	"strings"
	"testing"

	"factbus/shared/client"
	"factbus/shared/protocol"
	. "factbus/tests/conformance/wire"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
)

var (
	root  = os.Getenv("FACTBUS_ROOT_URL")
	owner = key(os.Getenv("FACTBUS_ADMIN_KEY"))
	// onStack says that requests are slow, and that indexes lag.
	onStack = root != ""
)

func TestMain(m *testing.M) {
	if onStack {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "factbus-")
	if err != nil {
		log.Fatal(err)
	}
	bus, err := harness.Start(nil, "--data", dir, "--rate-limit", "0")
	if err != nil {
		log.Fatal(err)
	}
	root = bus.URL
	first, err := Do("POST", root+"/admin/keys", Obj{"name": "owner", "role": "admin"})
	if err == nil {
		owner = key(first.Obj()["key"].(string))
		m.Run()
	}
	if err = errors.Join(err, bus.Stop(), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

// A key is a secret, and the requests that carry it.
type key string

func (k key) url() string { return root + "/k/" + string(k) }

func (k key) call(t testing.TB, method, path string, body any, header ...string) Reply {
	t.Helper()
	reply, err := Do(method, k.url()+path, body, header...)
	if err != nil {
		t.Fatalf("%s %s: %v", method, path, err)
	}
	return reply
}

// ok makes a request that must succeed.
func (k key) ok(t testing.TB, method, path string, body any) Obj {
	t.Helper()
	return k.call(t, method, path, body).Want(t, 200, 201).Obj()
}

// newKey makes a key. A narrow one is for the capabilities, which are named with commas between.
func newKey(t testing.TB, space string, role protocol.Role, capabilities string, more ...Obj) key {
	t.Helper()
	request := Obj{"name": string(role), "role": role, "space": space}
	if role == protocol.Worker || role == protocol.Caller {
		request["capabilities"] = strings.Split(capabilities, ",")
	}
	for _, fields := range more {
		request = With(request, fields)
	}
	return key(owner.ok(t, "POST", "/admin/keys", request)["key"].(string))
}

func (k key) id(t testing.TB) string { return k.ok(t, "GET", "/whoami", nil)["key_id"].(string) }

func (k key) shell(t testing.TB) drive.Shell { return drive.On(t, k.url()) }

func (k key) client(t testing.TB) *client.Client {
	c, err := client.New(k.url(), "")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// A member is a claw, with the key that registered it.
type member struct {
	key
	t      testing.TB
	claw   string
	proves Obj // the fields by which a write shows that it is the claw's
}

func (k key) connect(t testing.TB, fields Obj) member {
	t.Helper()
	c := k.ok(t, "POST", "/claws/connect", With(Obj{"name": Unique(), "max_concurrent_claims": 20}, fields))
	return member{k, t, c["claw_id"].(string), Obj{"claw_id": c["claw_id"], "source_claw_id": c["claw_id"], "token": c["token"]}}
}

func (m member) post(path string, fields Obj) Reply {
	m.t.Helper()
	return m.call(m.t, "POST", path, With(m.proves, fields))
}

func task(capability, text string) Obj {
	return Obj{"fact_type": capability + ".request", "semantic_kind": "request", "need_capabilities": []string{capability}, "payload": Obj{"text": text}}
}

func (m member) publish(draft Obj) string {
	m.t.Helper()
	return m.post("/facts", draft).Want(m.t, 201).Obj()["fact_id"].(string)
}

func (m member) act(verb, id string, fields Obj) Obj {
	m.t.Helper()
	return m.post("/facts/"+id+"/"+verb, fields).Want(m.t, 200).Obj()
}

// finish claims a task and resolves it, and returns the id of the result.
func (m member) finish(id, text string) string {
	m.t.Helper()
	m.act("claim", id, nil)
	result := Obj{"fact_type": "done", "mode": "broadcast", "payload": Obj{"text": text}}
	return m.act("resolve", id, Obj{"result_facts": []Obj{result}})["result_fact_ids"].([]any)[0].(string)
}
