package keys

import (
	"slices"
	"strings"
	"testing"

	"factbus/shared/host/server"
	"factbus/shared/protocol"
	. "factbus/tests/conformance/wire"
)

// moreFields is what a route needs besides the body that every route is sent.
var moreFields = map[string]Obj{
	"PUT /admin/schedules/{id}": {"every_seconds": 86400, "task": Obj{"fact_type": "hello"}, "replace": true},
	"POST /facts/{id}/answer":   {"answer": "yes"},
	"POST /blobs":               {"size": 0, "sha256": strings.Repeat("0", 64)},
}

func TestNoKeyReachesWhatIsNotItsOwn(t *testing.T) {
	type attempt struct {
		role     protocol.Role
		from, to string // spaces
	}
	ours := Unique()
	var attempts []attempt
	if !onStack { // these go first, while the default space has no victim that they may rightly see
		attempts = []attempt{{protocol.Agent, "", ours}, {protocol.Reader, "", ours}, {protocol.Worker, "", ""}, {protocol.Caller, "", ""}}
		for _, role := range protocol.Roles {
			attempts = append(attempts, attempt{role, Unique(), ours}, attempt{role, Unique(), ""})
		}
	}
	for _, a := range append(attempts, attempt{protocol.Admin, Unique(), ""}, attempt{protocol.Worker, ours, ours}, attempt{protocol.Caller, ours, ours}) {
		t.Run(string(a.role)+" from "+a.from+" to "+a.to, func(t *testing.T) {
			v := newVictim(t, a.to)
			before := v.state()
			in := newIntruder(t, newKey(t, a.from, a.role, v.shared), v)
			in.tryEverything()
			for _, leak := range in.leaks() {
				t.Error(leak)
			}
			if after := v.state(); after != before {
				t.Errorf("the victim's state was\n%s\nand is\n%s", before, after)
			}
		})
	}
}

func TestAReaderChangesNothing(t *testing.T) {
	if onStack {
		t.Skip("the stack is slow")
	}
	v := newVictim(t, Unique())
	before := v.state()
	newIntruder(t, newKey(t, v.space, protocol.Reader, ""), v).tryRoutes()
	if after := v.state(); after != before {
		t.Errorf("the victim's state was\n%s\nand is\n%s", before, after)
	}
}

// The tests above would pass if the intruder's requests were all malformed.
func TestTheSameAttemptsWorkForTheVictimsOwnAdmin(t *testing.T) {
	if onStack {
		t.Skip("the stack is slow")
	}
	v := newVictim(t, Unique())
	in := newIntruder(t, v.admin, v)
	in.tryEverything()
	leaks := strings.Join(in.leaks(), "\n")
	for _, way := range []string{"the socket of watch", "the socket of " + in.claw, "POST /mcp/", "GET /facts/", "/files/" + v.file.BlobID + ":", "GET /claws", "/stream", "GET /usage", "GET /admin/export", "a key that it made"} {
		if !strings.Contains(leaks, way) {
			t.Errorf("%s showed no marked text", way)
		}
	}
	v.call(t, "GET", "/whoami", nil).Want(t, 401)
	v.admin.call(t, "GET", "/facts/"+v.facts[1], nil).Want(t, 404)
	for _, route := range server.Routes() {
		isWellFormed := func(status int) bool { return status != 400 && status != 422 }
		if route.In != nil && !slices.ContainsFunc(in.statuses[route.Pattern], isWellFormed) {
			t.Errorf("%s answered only %v; add what it needs to moreFields", route.Pattern, in.statuses[route.Pattern])
		}
	}
}
