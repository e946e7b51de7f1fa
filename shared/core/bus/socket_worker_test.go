package bus_test

import (
	"context"
	"testing"

	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
	"factbus/shared/transport/frames"
)

// refusals keeps the code of the last frame that the bus sent, whether that is a refusal or a call's answer with one.
type refusals struct {
	bus.Sockets
	last refusal.Code
}

func (r *refusals) Send(_ context.Context, _ string, frame []byte) error {
	var sent struct {
		Code refusal.Code  `json:"code"`
		Body refusal.Error `json:"body"`
	}
	err := jsonio.Decode(frame, &sent)
	r.last = sent.Code + sent.Body.Code
	return err
}

func (r *refusals) Post(ctx context.Context, deliveries []bus.Delivery) error {
	return r.Send(ctx, "", deliveries[0].Frame)
}

func TestAFrameThatWritesNeedsTheTokenAndTheRole(t *testing.T) {
	w := newWorld(t)
	c := w.poller(1, "x")
	id := w.connect(1).give(needing("x"))
	keys := map[protocol.Role]string{}
	for _, role := range []protocol.Role{protocol.Admin, protocol.Reader, protocol.Agent} {
		keys[role] = rules.KeyID(must(w.CreateKey(w.ctx, protocol.KeyRequest{Name: string(role), Role: role})).Secret)
	}
	send := func(action string, role protocol.Role, token string) refusal.Code {
		body := jsonio.Encode(protocol.Credentials{ClawID: c.ClawID, Token: token})
		frame := jsonio.Encode(protocol.Command{Action: action, Token: token, ID: 1, Path: "/facts/" + id + "/claim", Body: body})
		answers, session := &refusals{Sockets: w.inbox}, bus.Session{Socket: "socket", Claw: c.ClawID, Key: keys[role]}
		must(frames.Handler{Bus: w.Bus, Sockets: answers}.Handle(w.ctx, session, frames.Read(frame)))
		return answers.last
	}
	actions := []string{protocol.Call, protocol.Work, protocol.Ready, protocol.StopWork}
	for _, action := range actions {
		same(w, action+" without the token", send(action, protocol.Agent, "wrong"), refusal.BadToken)
		same(w, action+" by a reader", send(action, protocol.Reader, c.Token), refusal.Forbidden)
	}
	w.catchUp()
	w.expect(id, "published")
	for _, action := range actions {
		same(w, action+" with both", send(action, protocol.Agent, c.Token), "")
	}
	w.expect(id, "claimed")
}
