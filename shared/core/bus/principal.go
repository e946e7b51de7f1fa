package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Principal is who is asking, and in which space. Its zero value may do nothing.
//
// Every operation is a method of one of the types below, and only a Principal with that role gives one.
// So a route that forgets to check the key does not compile.
type Principal struct{ bus *Bus }

// operator stands for whoever needs no key. Nothing that it does names one.
var operator = &rules.Key{Role: protocol.Admin}

// Operator is whoever can open the store, and so needs no key: the home itself, a command
// that works straight on a folder, and everyone on a bus without keys.
func (b *Bus) Operator() Principal { return b.holderOf(operator) }

func (b *Bus) holderOf(key *rules.Key) Principal {
	view := b.in(key.SpaceID)
	view.key = key
	return Principal{view}
}

func (p Principal) key() *rules.Key {
	if p.bus == nil {
		return nil
	}
	return p.bus.key
}

// KeyID is "" for the operator.
func (p Principal) KeyID() string { return cmp.Or(p.key(), operator).ID }

type (
	// Guest is any key. It may open sockets for claws, and read what it may see, which for a narrow key is little.
	Guest struct{ bus *Bus }
	// Caller may also connect claws, and publish and cancel as those whose tokens it has.
	Caller struct{ Guest }
	// Worker may also claim and finish tasks.
	Worker struct{ Caller }
	// Reader may read everything in its space, and change nothing.
	Reader struct{ Guest }
	// Agent is a Worker and a Reader that may also vote.
	Agent struct {
		Worker
		Reader
	}
	// Admin may also manage its space's schemas, keys, limits, dead letters and claws.
	Admin struct{ Agent }
	// Owner is an admin of the default space, and may also manage the others.
	Owner struct{ Admin }
)

// as returns a role's type, or refuses a principal that lacks the role.
func as[Role any](p Principal, needs protocol.Role, role Role) (none Role, _ error) {
	if err := p.key().CheckRole(needs); err != nil {
		return none, err
	}
	return role, nil
}

func (p Principal) worker() Worker { return Worker{Caller{Guest(p)}} }
func (p Principal) agent() Agent   { return Agent{p.worker(), Reader{Guest(p)}} }

// Guest refuses a principal that has no key. The methods below also refuse one that lacks their role.
func (p Principal) Guest() (Guest, error) { return as(p, rules.AnyRole, Guest(p)) }

// Caller is like Guest.
func (p Principal) Caller() (Caller, error) { return as(p, protocol.Caller, Caller{Guest(p)}) }

// Worker is like Guest.
func (p Principal) Worker() (Worker, error) { return as(p, protocol.Worker, p.worker()) }

// Reader is like Guest.
func (p Principal) Reader() (Reader, error) { return as(p, protocol.Reader, Reader{Guest(p)}) }

// Agent is like Guest.
func (p Principal) Agent() (Agent, error) { return as(p, protocol.Agent, p.agent()) }

// Admin is like Guest.
func (p Principal) Admin() (Admin, error) { return as(p, protocol.Admin, Admin{p.agent()}) }

// Owner is like Guest.
func (p Principal) Owner() (Owner, error) {
	admin, err := p.Admin()
	if err == nil {
		err = p.key().CheckBusAdmin()
	}
	if err != nil {
		return Owner{}, err
	}
	return Owner{admin}, nil
}

// Principal leads back to the roles that the key has besides.
func (g Guest) Principal() Principal { return Principal(g) }

// Key is the key that was shown. It must not be changed.
func (g Guest) Key() *rules.Key { return g.bus.key }

// Records is what packages report and backup read from. They must hold a narrow key to its Sight.
func (g Guest) Records() *records.DB { return g.bus.db }

// Audience returns the subscribed sockets.
func (g Guest) Audience(ctx context.Context) (*audience.Audience, error) { return g.bus.audience(ctx) }

// Identity tells the caller which key it has shown.
func (g Guest) Identity(context.Context) (protocol.Identity, error) { return g.bus.key.Identity(), nil }
