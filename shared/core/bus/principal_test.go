package bus_test

import (
	"testing"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func TestAPrincipalHasOnlyTheRolesOfItsKey(t *testing.T) {
	w := newWorld(t)
	roles := func(who bus.Principal) []refusal.Code {
		return []refusal.Code{refusal.CodeOf(errorOf(who.Reader())), refusal.CodeOf(errorOf(who.Agent())), refusal.CodeOf(errorOf(who.Admin()))}
	}
	nothing := []refusal.Code{refusal.BadKey, refusal.BadKey, refusal.BadKey}
	same(w, "the zero value", roles(bus.Principal{}), nothing)
	same(w, "on a public route", roles(must(w.Authorize(w.ctx, bus.Proof{}, ""))), nothing)
	same(w, "without keys", roles(must(w.Authorize(w.ctx, bus.Proof{}, protocol.Reader))), []refusal.Code{"", "", ""})

	must(w.CreateKey(w.ctx, protocol.KeyRequest{Role: protocol.Admin}))
	key := must(w.CreateKey(w.ctx, protocol.KeyRequest{Role: protocol.Agent}))
	w.refused(refusal.BadKey, errorOf(w.Authorize(w.ctx, bus.Proof{}, protocol.Reader)))
	w.refused(refusal.Forbidden, errorOf(w.Authorize(w.ctx, bus.Proof{Secret: key.Secret}, protocol.Admin)))
	who := must(w.Authorize(w.ctx, bus.Proof{Secret: key.Secret}, protocol.Reader))
	same(w, "an agent", roles(who), []refusal.Code{"", "", refusal.Forbidden})

	session := must(must(who.Reader()).OpenSession(w.ctx, "socket", protocol.Watcher))
	same(w, "its socket's frames", roles(must(w.Reauthorize(w.ctx, session))), roles(who))
	must(w.RevokeKey(w.ctx, key.ID))
	w.refused(refusal.BadKey, errorOf(w.Reauthorize(w.ctx, session)))
}
