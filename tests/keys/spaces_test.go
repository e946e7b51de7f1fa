package keys

import (
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"factbus/infra/checkout"
	"factbus/shared/protocol"
	. "factbus/tests/conformance/wire"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
)

func TestEachSpaceHasItsOwnOfEverything(t *testing.T) {
	t.Parallel()
	one, other := newKey(t, Unique(), protocol.Admin, ""), newKey(t, Unique(), protocol.Admin, "")
	one.ok(t, "PUT", "/schemas/job.request", Obj{"version": "1.0.0", "schema": Obj{"required": []string{"n"}}})
	other.ok(t, "PUT", "/schemas/job.request", Obj{"version": "1.0.0", "schema": Obj{"required": []string{"text"}}})
	one.ok(t, "PUT", "/admin/limits/job", Obj{"paused": true})
	ours, theirs := one.connect(t, nil), other.connect(t, nil)

	ours.post("/facts", task("job", "no n")).Want(t, 422)
	id := ours.publish(With(task("job", ""), Obj{"payload": Obj{"n": 1}, "idempotency_key": "once"}))
	theirs.finish(theirs.publish(With(task("job", "theirs"), Obj{"idempotency_key": "once"})), "done")
	Has(t, one.ok(t, "GET", "/facts/"+id+"/why", nil), Obj{"cause": "paused"})
	for admin, want := range map[key]string{one: `factbus_facts{state="resolved"} 0`, other: `factbus_facts{state="resolved"} 1`} {
		if metrics := string(admin.call(t, "GET", "/metrics", nil).Body); !strings.Contains(metrics, want) || strings.Contains(metrics, "request_seconds") {
			t.Errorf("want %s in\n%s", want, metrics)
		}
	}
}

func TestASpacesAdminManagesOnlyThatSpace(t *testing.T) {
	t.Parallel()
	space := Unique()
	lead := key(owner.shell(t).Output("factbus", "keys", "create", "lead", "--space", space, "--role", "admin")).shell(t)
	made := key(lead.Output("factbus", "keys", "create", "helper", "--role", "worker", "-c", "label", "--may-ask", "spell", "--expires", "30d"))
	Has(t, made.ok(t, "GET", "/whoami", nil), Obj{"space": space, "capabilities": []string{"label"}, "may_ask": []string{"spell"}})
	lead.Run("", "factbus", "keys", "create", "--space", "other").Expect(1, "admin of the bus itself")
	lead.Run("", "factbus", "spaces", "list").Expect(1, "admin of the bus itself")
	lead.Run("", "factbus", "keys", "revoke", owner.id(t)).Expect(1, "there is no key")
	lead.Output("factbus", "pause", "label")
	lead.Run("", "factbus", "audit").Expect(0, "lead (", "set_limit", "create_key")
	if listed := lead.Output("factbus", "keys", "list"); strings.Contains(listed, owner.id(t)) || !strings.Contains(listed, "helper") {
		t.Errorf("the space's admin is listed\n%s", listed)
	}

	for wrong, why := range map[string]string{
		"--space=": "--space is empty", "--space=Acme": "lower-case", "--space=default": "no name", "--role=worker": "at least one capability",
		"--capability=label": "only the roles worker and caller", "--expires=0": "at least 1",
	} {
		owner.shell(t).Run("", "factbus", "keys", "create", wrong).Expect(1, why)
	}
}

func TestADeletedSpaceIsGoneAndItsNameIsFree(t *testing.T) {
	t.Parallel()
	space, bus := Unique(), owner.shell(t)
	old := newKey(t, space, protocol.Agent, "")
	worker := old.shell(t).Worker("-c", "shout", "--", "tr", "a-z", "A-Z")
	id := old.shell(t).Output("factbus", "ask", "--detach", "shout", "hello")
	bus.Run("", "factbus", "spaces", "list").Expect(0, space)

	bus.Run("", "factbus", "spaces", "delete", space).Expect(0, "Deleted")
	old.call(t, "GET", "/facts/"+id, nil).Want(t, 401)
	worker.Expect(1, "revoked")
	bus.Run("", "factbus", "spaces", "delete", space).Expect(1, "there is no space")
	newKey(t, space, protocol.Agent, "").call(t, "GET", "/facts/"+id, nil).Want(t, 404)
}

func TestAnExportOfASpaceIsABusOfItsOwn(t *testing.T) {
	if onStack {
		t.Skip("a stack is exported from its table")
	}
	t.Parallel()
	space, file, folder := Unique(), filepath.Join(t.TempDir(), "space.jsonl"), t.TempDir()
	agent := newKey(t, space, protocol.Agent, "")
	id := agent.connect(t, nil).publish(task("job", "hello"))
	owner.shell(t).Output("factbus", "spaces", "export", space, file)
	owner.shell(t).Run("", "factbus", "import", file, "--data", folder).Expect(0, "facts 1, claws 1, schemas 0, keys 1")
	drive.On(t, harness.Serve(t, "--data", folder).URL+"/k/"+string(agent)).Run("", "factbus", "get", id).Expect(0, "hello")
	owner.shell(t).Run("", "factbus", "spaces", "export", "absent").Expect(1, "there is no space")
}

func TestFactsClaimsAndVotesNameTheirKeysAfterClawAndKeyHaveGone(t *testing.T) {
	t.Parallel()
	space := Unique()
	named := func(name string) (member, Obj) {
		k := newKey(t, space, protocol.Agent, "", Obj{"name": name})
		return k.connect(t, nil), Obj{"key_id": k.id(t), "name": name}
	}
	asker, askerKey := named("asker")
	failer, failerKey := named("failer")
	doer, doerKey := named("doer")
	id := asker.publish(task("job", "hello"))
	failer.act("claim", id, nil)
	failer.act("release", id, nil)
	doer.finish(id, "done")
	failer.act("contradict", id, nil)
	for _, m := range []member{asker, failer, doer} {
		m.post("/claws/"+m.claw+"/disconnect", nil).Want(t, 200)
		owner.ok(t, "DELETE", "/admin/keys/"+m.id(t), nil)
	}
	fact := newKey(t, space, protocol.Reader, "").ok(t, "GET", "/facts/"+id, nil)
	Has(t, fact, Obj{"source_key": askerKey, "holder_key": doerKey, "vote_keys": Obj{failer.claw: failerKey}})
	Has(t, fact["attempts"].([]any)[0], Obj{"key": failerKey})
}

func TestConformanceInTwoSpacesAtOnce(t *testing.T) {
	t.Parallel()
	var runs sync.WaitGroup
	for range 2 {
		space := Unique()
		suite := exec.Command("go", "test", "-count=1", "-parallel=4", "./tests/conformance")
		suite.Dir = checkout.Path()
		suite.Env = newKey(t, space, protocol.Agent, "").shell(t).With("FACTBUS_ADMIN_KEY="+string(newKey(t, space, protocol.Admin, "")), "FACTBUS_PATIENCE=10").Env
		runs.Go(func() {
			if output, err := suite.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
	runs.Wait()
}
