package rest

import (
	"factbus/shared/core/bus"
	"factbus/shared/protocol"
)

// Role ties the role that a route needs to the type whose methods it may call.
type Role[As any] struct {
	needs protocol.Role
	of    func(bus.Principal) (As, error)
}

// The roles.
var (
	AsReader = Role[bus.Reader]{protocol.Reader, bus.Principal.Reader}
	AsAgent  = Role[bus.Agent]{protocol.Agent, bus.Principal.Agent}
	AsAdmin  = Role[bus.Admin]{protocol.Admin, bus.Principal.Admin}
)
