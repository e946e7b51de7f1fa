package rest

import (
	"factbus/shared/core/bus"
	"factbus/shared/core/report"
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
	// Two of the reports are only for an admin.
	AsReporter      = Role[report.Reporter]{protocol.Reader, reporter}
	asAdminReporter = Role[report.Reporter]{protocol.Admin, reporter}
)

func reporter(who bus.Principal) (report.Reporter, error) {
	reader, err := who.Reader()
	if err != nil {
		return report.Reporter{}, err
	}
	return report.For(reader), nil
}
