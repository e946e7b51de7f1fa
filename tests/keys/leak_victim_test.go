package keys

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"factbus/shared/protocol"
	. "factbus/tests/conformance/wire"
)

// mark is in every text of a victim's, and in no request of an intruder's.
const mark = "mark3d"

// A victim is a team with work in every state. Some of it needs the capability that an intruder's narrow key is for.
type victim struct {
	member
	admin key
	space string
	// These name things of the victim's, and an intruder knows them all.
	capability, shared, thread, keyID string
	facts                             []string
	file                              protocol.File // of each task
}

func newVictim(t *testing.T, space string) *victim {
	v := &victim{space: space, capability: Unique(), shared: Unique(), thread: "thread." + Unique()}
	v.admin = newKey(t, space, protocol.Admin, "", Obj{"name": mark})
	agent := newKey(t, space, protocol.Agent, "", Obj{"name": mark})
	v.keyID = agent.id(t)
	v.member = agent.connect(t, Obj{"name": mark + Unique(), "description": mark, "capability_offer": []string{v.capability}})
	v.admin.ok(t, "PUT", "/schemas/"+v.capability, Obj{"version": "1.0.0", "description": mark, "schema": Obj{"title": mark}})
	v.admin.ok(t, "PUT", "/admin/limits/"+v.capability, Obj{"concurrency": 100})

	var err error
	if v.file, err = agent.client(t).Upload(t.Context(), "file", strings.NewReader(mark)); err != nil {
		t.Fatal(err)
	}
	withFile := func(capability string) Obj {
		return With(task(capability, mark), Obj{"files": []protocol.File{v.file}})
	}
	v.admin.ok(t, "PUT", "/admin/schedules/"+v.capability, Obj{"every_seconds": 86400, "task": Obj{"fact_type": mark}})
	waiting := v.publish(With(withFile(v.capability), Obj{"semantic_kind": "observation", "subject_key": "subject", "idempotency_key": v.capability}))
	held, turn, dead := v.publish(With(withFile(v.shared), Obj{"stream": true})), v.publish(With(withFile(v.shared), Obj{"fact_type": v.thread})), v.publish(withFile(v.shared))
	v.act("claim", held, nil)
	v.act("renew", held, Obj{"chunks": []Obj{{"text": mark}}})
	v.act("claim", dead, nil)
	v.act("fail", dead, Obj{"outcome": "never", "error": mark, "usage": Obj{"model": mark, "input_tokens": 1}})
	news := v.publish(With(withFile(v.shared), Obj{"mode": "broadcast"}))
	question := v.publish(Obj{"parent_fact_id": held, "payload": Obj{"text": mark}, "question": Obj{}})
	v.facts = []string{waiting, held, turn, v.finish(turn, mark), dead, news, question}
	return v
}

// stir makes every kind of event.
func (v *victim) stir() {
	voter := v.connect(v.t, Obj{"name": mark})
	id := v.publish(task(v.capability, mark))
	v.act("claim", id, nil)
	v.act("renew", id, Obj{"progress": mark})
	voter.act("corroborate", id, nil)
	v.publish(Obj{"fact_type": mark, "mode": "broadcast", "supersedes": v.finish(id, mark)})
	v.act("cancel", v.publish(task(v.capability, mark)), nil)
	voter.post("/claws/"+voter.claw+"/disconnect", nil).Want(v.t, 200)
}

// state is all that an intruder must leave as it was.
func (v *victim) state() string {
	var state strings.Builder
	show := func(path string, passing ...string) {
		shown := v.admin.ok(v.t, "GET", path, nil)
		for _, field := range passing {
			delete(shown, field)
		}
		fmt.Fprintln(&state, shown)
	}
	for _, id := range v.facts {
		show("/facts/"+id, "effective_priority", "expires_at", "lease_expires_at")
	}
	show("/claws/"+v.claw, "last_heartbeat")
	show("/schemas/" + v.capability)
	for _, limit := range v.admin.call(v.t, "GET", "/limits", nil).Want(v.t, 200).List() {
		if limit["capability"] == v.capability {
			fmt.Fprintln(&state, limit)
		}
	}
	for _, schedule := range v.admin.call(v.t, "GET", "/schedules", nil).Want(v.t, 200).List() {
		if schedule["name"] == v.capability {
			fmt.Fprintln(&state, schedule)
		}
	}
	fmt.Fprintln(&state, v.ok(v.t, "GET", "/whoami", nil))
	return state.String()
}

// idsFor returns what may stand for {id} in a route. For a kind of route that it does not know, that is everything.
func (v *victim) idsFor(pattern string) []string {
	switch before, _, takesID := strings.Cut(pattern, "/{id}"); before[strings.LastIndex(before, "/")+1:] {
	case "facts":
		if takesID {
			return v.facts
		}
	case "claws", "ws":
		return []string{v.claw}
	case "schemas", "limits", "schedules", "capabilities", "a2a", "mcp":
		return []string{v.capability}
	case "blobs":
		return []string{v.file.BlobID}
	case "keys":
		return []string{v.keyID}
	default:
		if takesID {
			return append([]string{v.claw, v.capability, v.keyID, cmp.Or(v.space, "default")}, v.facts...)
		}
	}
	return []string{""}
}
