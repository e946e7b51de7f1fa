package bus

import (
	"context"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Principal is who is asking. Its zero value may do nothing.
//
// Every operation is a method of Reader, Agent or Admin, and only a Principal with that role gives one.
// So a route that forgets to check the key does not compile.
type Principal struct {
	bus      *Bus
	identity protocol.Identity
}

// Operator is whoever can open the store, and so needs no key: the home itself, a command
// that works straight on a folder, and everyone on a bus without keys.
func (b *Bus) Operator() Principal { return Principal{b, protocol.Identity{Role: protocol.Admin}} }

// KeyID is "" for the operator.
func (p Principal) KeyID() string { return p.identity.KeyID }

func (p Principal) check(needs protocol.Role) error { return rules.CheckRole(p.identity.Role, needs) }

// Reader may read everything, and open sockets.
type Reader struct {
	bus      *Bus
	identity protocol.Identity
}

// Agent may also connect claws, and act as those whose tokens it has.
type Agent struct{ Reader }

// Admin may also manage schemas, keys, dead letters and claws.
type Admin struct{ Agent }

// Reader refuses a principal that lacks the role, as do Agent and Admin.
func (p Principal) Reader() (Reader, error) { return p.as(protocol.Reader) }

// Agent is like Reader.
func (p Principal) Agent() (Agent, error) {
	reader, err := p.as(protocol.Agent)
	return Agent{reader}, err
}

// Admin is like Reader.
func (p Principal) Admin() (Admin, error) {
	reader, err := p.as(protocol.Admin)
	return Admin{Agent{reader}}, err
}

func (p Principal) as(role protocol.Role) (Reader, error) {
	if err := p.check(role); err != nil {
		return Reader{}, err
	}
	return Reader(p), nil
}

// Records is what packages report and backup read from.
func (rd Reader) Records() *records.DB { return rd.bus.db }

// Audience returns the subscribed sockets.
func (rd Reader) Audience(ctx context.Context) (*audience.Audience, error) {
	return rd.bus.sockets.Audience(ctx)
}

// Identity tells the caller which key it has shown.
func (rd Reader) Identity(context.Context) (protocol.Identity, error) { return rd.identity, nil }
