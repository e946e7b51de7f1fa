package keys

import (
	"context"
	"strings"
	"testing"
	"time"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
	. "factbus/tests/conformance/wire"
	"factbus/tests/harness/drive"
)

func TestAStrangerWorksAndAStrangerAsks(t *testing.T) {
	t.Parallel()
	space := Unique()
	team := newKey(t, space, protocol.Agent, "").shell(t)
	worker := newKey(t, space, protocol.Worker, "label", Obj{"name": "contractor", "may_ask": []string{"shout"}}).shell(t)
	caller := newKey(t, space, protocol.Caller, "label,unstaffed", Obj{"name": "website"}).shell(t)
	team.Worker("-c", "shout", "--", "tr", "a-z", "A-Z")
	worker.Worker("-c", "label", "--", "sh", "-c", `factbus ask shout && factbus ask payroll now 2>&1; true`)

	caller.Run("", "factbus", "ask", "label", "hello").Expect(0, "HELLO", `may not ask for "payroll"`, "role agent")
	caller.Run("", "factbus", "ask", "shout", "hello").Expect(1, `may not ask for "shout"`)
	worker.Run("", "factbus", "work", "-c", "payroll", "--", "cat").Expect(1, `may not offer "payroll"`)

	secret := team.Output("factbus", "ask", "--detach", "shout", "salaries")
	team.Run("", "factbus", "ask", "--after", secret, "label", "these").Expect(0, "SALARIES")
	for _, flag := range []string{"--input", "--after", "--parent"} {
		caller.Run("", "factbus", "ask", flag, secret, "label", "these").Expect(1, "there is no such fact")
	}
	worker.Run("", "factbus", "get", secret).Expect(1, "there is no fact")

	own := caller.Output("factbus", "ask", "--detach", "label", "mine")
	caller.Run("", "factbus", "get", "--wait", own).Expect(0, "MINE")
	team.Run("", "factbus", "get", own).Expect(0, "website (", "contractor (")
	caller.Run("", "factbus", "cancel", caller.Output("factbus", "ask", "--detach", "--wait", "unstaffed", "later")).Expect(0)
	if listed := caller.Output("factbus", "query"); !strings.Contains(listed, own) || strings.Contains(listed, "shout") {
		t.Errorf("the caller is listed\n%s", listed)
	}
}

func TestThreadsWithOneNameStayApart(t *testing.T) {
	t.Parallel()
	space := Unique()
	recall := func(_ context.Context, task *worker.Task) (protocol.JSON, error) {
		var said strings.Builder
		for _, turn := range task.History {
			said.WriteString(payload.Text(turn.Asked) + " ")
		}
		return payload.OfText("[" + said.String() + task.Prompt() + "]"), nil
	}
	other := Unique()
	drive.Work(t, newKey(t, space, protocol.Agent, "").client(t), "trusted", 1, recall)
	drive.Work(t, newKey(t, other, protocol.Agent, "").client(t), "trusted", 1, recall)
	narrow := newKey(t, space, protocol.Worker, "narrow", Obj{"may_ask": []string{"narrow"}})
	drive.Work(t, narrow.client(t), "narrow", 1, recall)
	askers := []key{newKey(t, space, protocol.Agent, ""), newKey(t, other, protocol.Agent, ""), newKey(t, space, protocol.Caller, "trusted,narrow"), newKey(t, space, protocol.Caller, "trusted,narrow")}
	ask := func(i int, capability, text, want string) {
		t.Helper()
		askers[i].shell(t).Run("", "factbus", "ask", "--thread", "support", capability, text).Expect(0, want)
	}
	for i, name := range []string{"a", "b", "c", "d"} {
		ask(i, "trusted", name, "["+name+"]")
	}
	ask(0, "narrow", "2", "[a 2]")
	ask(1, "trusted", "2", "[b 2]")
	ask(2, "narrow", "2", "[c 2]")
	ask(3, "trusted", "2", "[d 2]")
}

func TestANarrowKeysTypeAndTagsGiveNobodyWork(t *testing.T) {
	t.Parallel()
	space := Unique()
	payroll := newKey(t, space, protocol.Agent, "").connect(t, Obj{"fact_type_patterns": []string{"payroll.*"}, "domain_interests": []string{"money"}})
	caller, worker := newKey(t, space, protocol.Caller, "label").connect(t, nil), newKey(t, space, protocol.Worker, "label").connect(t, nil)
	disguise := Obj{"fact_type": "payroll.run", "domain_tags": []string{"money"}}

	id := caller.publish(With(task("label", "pay me"), disguise))
	payroll.post("/claims/next", nil).Want(t, 204)
	caller.post("/facts", disguise).Want(t, 403)
	caller.post("/facts", With(task("label", "news"), Obj{"mode": "broadcast"})).Want(t, 403)
	caller.post("/facts/"+id+"/claim", nil).Want(t, 403)

	worker.call(t, "GET", "/facts/"+id, nil).Want(t, 404)
	worker.act("claim", id, nil)
	worker.post("/facts/"+id+"/cancel", nil).Want(t, 403)
	worker.post("/facts/"+id+"/corroborate", nil).Want(t, 403)
	worker.post("/facts/"+id+"/resolve", Obj{"result_facts": []Obj{task("payroll", "pay me")}}).Want(t, 403)
	worker.act("resolve", id, Obj{"result_facts": []Obj{disguise}})
	payroll.post("/claims/next", nil).Want(t, 204)
}

func TestAWorkersKeyServesAnAgentOverMCP(t *testing.T) {
	t.Parallel()
	space := Unique()
	team, worker := newKey(t, space, protocol.Agent, "").connect(t, nil), newKey(t, space, protocol.Worker, "label")
	tool := func(name string, arguments Obj, want string) {
		t.Helper()
		call := Obj{"jsonrpc": "2.0", "id": Unique(), "method": "tools/call", "params": Obj{"name": "fact_bus_" + name, "arguments": arguments}}
		if got := worker.call(t, "POST", "/mcp/agent", call, "Accept", "application/json, text/event-stream"); !strings.Contains(string(got.Body), want) {
			t.Errorf("%s: want %s in %s", name, want, got.Body)
		}
	}
	input := team.publish(Obj{"fact_type": "notes", "mode": "broadcast", "payload": Obj{"text": "the notes"}})
	id := team.publish(With(task("label", ""), Obj{"payload": Obj{protocol.InputsField: []string{input}}}))
	tool("sense", Obj{"wait_seconds": 10}, id)
	tool("query", Obj{"fact_id": input}, "there is no fact")
	tool("claim", Obj{"fact_id": id}, input)
	tool("query", Obj{"fact_id": input}, "the notes")
	tool("validate", Obj{"fact_id": id, "action": "corroborate"}, "role agent")
	tool("resolve", Obj{"fact_id": id, "result_facts": []Obj{{"fact_type": "label.done"}}}, "resolved")
	tool("query", Obj{"fact_id": input}, "there is no fact")
}

func TestACallersKeyServesAnA2AClient(t *testing.T) {
	t.Parallel()
	space := Unique()
	team, caller := newKey(t, space, protocol.Agent, "").shell(t), newKey(t, space, protocol.Caller, "shout")
	team.Worker("-c", "shout,payroll", "--", "tr", "a-z", "A-Z")
	send := func(path string) string {
		message := Obj{"messageId": Unique(), "role": "ROLE_USER", "parts": []Obj{{"text": "hello"}}}
		return string(caller.call(t, "POST", path, Obj{"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": Obj{"message": message}}).Body)
	}
	card := string(caller.call(t, "GET", "/.well-known/agent-card.json", nil).Body)
	if got, refused := send("/a2a"), send("/a2a/payroll"); !strings.Contains(got, "HELLO") || !strings.Contains(refused, "may not ask") || strings.Contains(card, "payroll") {
		t.Errorf("got %s, and %s, by the card %s", got, refused, card)
	}
}

func TestAKeyExpires(t *testing.T) {
	t.Parallel()
	brief := newKey(t, Unique(), protocol.Agent, "", Obj{"expires_in_seconds": 1})
	time.Sleep(time.Second)
	brief.shell(t).Run("", "factbus", "query").Expect(1, "the key expired at")
}

func TestAnIsolatedWorkerStaysSoWhenItStartsAgain(t *testing.T) {
	t.Parallel()
	space := Unique()
	admin, agent := newKey(t, space, protocol.Admin, ""), newKey(t, space, protocol.Agent, "")
	first := agent.connect(t, Obj{"name": "shout"})
	admin.ok(t, "POST", "/admin/claws/"+first.claw+"/isolate", nil)
	first.post("/claws/"+first.claw+"/disconnect", nil).Want(t, 200)

	again := agent.shell(t).Worker("-c", "shout", "--", "tr", "a-z", "A-Z")
	again.AwaitLog("was isolated", 1)
	id := agent.shell(t).Output("factbus", "ask", "--wait", "--detach", "shout", "hello")
	why := admin.ok(t, "GET", "/facts/"+id+"/why", nil)
	Has(t, why, Obj{"cause": "stranded"})
	admin.ok(t, "POST", "/admin/claws/"+why["claws"].([]any)[0].(Obj)["claw_id"].(string)+"/restore", nil)
	agent.shell(t).Run("", "factbus", "get", "--wait", id).Expect(0, "HELLO")
	agent.connect(t, Obj{"name": "shout"}).publish(task("shout", "free"))
}
