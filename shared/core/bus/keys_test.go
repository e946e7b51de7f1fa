package bus_test

import (
	"testing"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// A member is a claw, with the key that registered it.
type member struct {
	bus.Agent
	protocol.Credentials
}

func (w *world) agentKey() bus.Agent {
	key := must(w.CreateKey(w.ctx, protocol.KeyRequest{}))
	return must(must(w.Authorize(w.ctx, bus.Proof{Secret: key.Secret}, protocol.Agent)).Agent())
}

func TestOneKeyCannotHarmAnothersWork(t *testing.T) {
	w := newWorld(t)
	must(w.CreateKey(w.ctx, protocol.KeyRequest{Role: protocol.Admin}))
	join := func(key bus.Agent) member {
		c := must(key.Connect(w.ctx, protocol.ConnectRequest{Name: "claw"}))
		return member{key, protocol.Credentials{ClawID: c.ClawID, Token: c.Token}}
	}
	publish := func(m member, d protocol.Draft) (string, error) {
		d.Type = "reading"
		f, _, err := m.Publish(w.ctx, protocol.PublishRequest{Draft: d, SourceClawID: m.ClawID, Token: m.Token})
		if err != nil {
			return "", err
		}
		return f.ID, nil
	}
	ours, theirs := w.agentKey(), w.agentKey()
	owner, colleague, stranger := join(ours), join(ours), join(theirs)

	w.ok(errorOf(ours.OpenSession(w.ctx, "socket", owner.ClawID)))
	w.refused(refusal.Forbidden, errorOf(theirs.OpenSession(w.ctx, "socket", owner.ClawID)))
	w.refused(refusal.Forbidden, errorOf(theirs.Heartbeat(w.ctx, owner.ClawID)))

	task := must(publish(owner, protocol.Draft{}))
	w.refused(refusal.NotYours, errorOf(publish(stranger, protocol.Draft{Supersedes: task})))
	w.ok(errorOf(publish(colleague, protocol.Draft{Supersedes: task})))
	reading := must(publish(owner, protocol.Draft{SubjectKey: "room"}))
	same(w, "the reading's successor", must(publish(stranger, protocol.Draft{SubjectKey: "room"})), w.fact(reading).SupersededBy)

	errorsAfterRefuting := func(disputers ...member) int {
		id := must(publish(owner, protocol.Draft{}))
		for _, m := range disputers {
			must(m.Contradict(w.ctx, id, m.Credentials))
		}
		same(w, "trust", w.fact(id).Trust, protocol.Refuted)
		return must(w.Claw(w.ctx, owner.ClawID)).Errors
	}
	same(w, "errors after one other key", errorsAfterRefuting(stranger, join(theirs)), 0)
	same(w, "after two keys", errorsAfterRefuting(stranger, join(w.agentKey())), 8)
	same(w, "after its own key", errorsAfterRefuting(colleague, join(ours)), 16)
}
