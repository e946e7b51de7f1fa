package conformance

import (
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	. "factbus/tests/conformance/wire"
)

// admin sends a request with the admin key. A bus without keys needs none.
func admin(t *testing.T, method, path string, body any) Reply {
	t.Helper()
	key := os.Getenv("FACTBUS_ADMIN_KEY")
	if key == "" && strings.Contains(URL(), "/k/") {
		t.Skip("set FACTBUS_ADMIN_KEY to check the admin's routes")
	}
	return Call(t, method, path, body, "X-Admin-Key", key)
}

func TestSchemas(t *testing.T) {
	t.Parallel()
	ns, c := Unique()+"/审查", Connect(t, nil)
	path := "/schemas/" + url.PathEscape(ns)
	requiring := func(version, field string) Obj {
		return Obj{"version": version, "auto_supersede": true, "schema": Obj{
			"type": "object", "required": []string{field}, "properties": Obj{field: Obj{"type": "integer", "description": "a number"}},
		}}
	}
	admin(t, "PUT", path, requiring("1.10.0", "new")).Want(t, 200)
	admin(t, "PUT", path, requiring("1.9.0", "old")).Want(t, 200)
	admin(t, "PUT", path, requiring("1.9.0", "old")).Want(t, 200)
	admin(t, "PUT", path, requiring("1.9.0", "changed")).Want(t, 409)
	for _, bad := range []any{nil, Obj{"type": 7}, Obj{"$ref": "file:///no/such/schema.json"}, Obj{"$ref": "other.json"}} {
		admin(t, "PUT", path, Obj{"version": "2.0.0", "schema": bad}).Want(t, 422)
	}
	Has(t, Call(t, "GET", "/schemas", nil).Want(t, 200).Obj(), Obj{ns: []string{"1.9.0", "1.10.0"}})
	Has(t, Call(t, "GET", path, nil).Want(t, 200).Obj(), Obj{
		"fact_type": ns, "version": "1.10.0", "required_payload_fields": []string{"new"},
		"fields": []Obj{{"name": "new", "type": "integer", "required": true, "description": "a number"}},
	})
	Call(t, "GET", path+"?version=3", nil).Want(t, 404)

	old := Obj{"payload": Obj{"old": 1}}
	Has(t, Call(t, "POST", path+"/validate", old).Want(t, 200).Obj(), Obj{"valid": false, "schema_version": "1.10.0"})
	Has(t, Call(t, "POST", path+"/validate?version=1.9.0", old).Want(t, 200).Obj(), Obj{"valid": true, "errors": []any{}})
	if r := c.TryPublish(ns, With(old, Obj{"schema_version": "1.0.0"})).Want(t, 422); !strings.Contains(string(r.Body), "'new'") {
		t.Errorf("the refusal does not name the missing field: %s", r.Body)
	}
	opinion := With(old, Obj{"schema_version": "1.9.0", "semantic_kind": "assertion", "subject_key": "s"})
	first, second := c.Publish(ns, opinion), c.Publish(ns, opinion)
	Has(t, Fact(t, first), Obj{"superseded_by": second})
}

func TestWorkADeadLetterIsRedispatched(t *testing.T) {
	t.Parallel()
	ns := Unique()
	c := Connect(t, Types(ns))
	events := c.Subscribe()
	id := c.Publish(ns, Obj{"max_attempts": 1})
	admin(t, "POST", "/admin/facts/"+id+"/redispatch", nil).Want(t, 409)
	c.Act("claim", id, nil).Want(t, 200)
	c.Act("fail", id, Obj{"error": strings.Repeat("错", 1000)}).Want(t, 200)
	Has(t, events.Event("fact_dead", id), Obj{"detail": "attempts_exhausted"})
	Query(t, "state=dead&fact_type="+ns, 1)
	letters := admin(t, "GET", "/admin/dead-letter?fact_type="+ns, nil).Want(t, 200).List()
	if !slices.ContainsFunc(letters, func(f Obj) bool { return f["last_error"] == strings.Repeat("错", 2048/3) }) {
		t.Errorf("the dead letters are %.300v", letters)
	}
	admin(t, "POST", "/admin/facts/"+id+"/redispatch", nil).Want(t, 200)
	events.EventWith(0, "fact_available", id, "attempt", 1.0)
	admin(t, "DELETE", "/admin/facts/"+id, nil).Want(t, 200)
	Call(t, "GET", "/facts/"+id, nil).Want(t, 404)
	Has(t, admin(t, "POST", "/admin/facts/cleanup", Obj{"dry_run": true, "older_than_seconds": 1e9}).Want(t, 200).Obj(), Obj{"count": 0})
	Has(t, admin(t, "GET", "/admin/metrics", nil).Want(t, 200).Obj(), Obj{"protocol_version": "2.0.0"})
}

func TestWorkAnIsolatedClawMayOnlyFinish(t *testing.T) {
	t.Parallel()
	c := Connect(t, Types(Unique()))
	events := c.Subscribe()
	id := c.Publish(Unique(), nil)
	c.Act("claim", id, nil).Want(t, 200)
	admin(t, "POST", "/admin/claws/"+c.ID+"/isolate", nil).Want(t, 200)
	Has(t, events.Frame("event_type", "claw_state_changed")["detail"], Obj{"old_state": "active", "new_state": "isolated"})
	c.TryPublish(Unique(), nil).Want(t, 403)
	c.Act("resolve", id, nil).Want(t, 200)
	admin(t, "POST", "/admin/claws/"+c.ID+"/restore", nil).Want(t, 200)
	c.Publish(Unique(), nil)
}
