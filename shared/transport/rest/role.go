package rest

import (
	"factbus/shared/core/bus"
	"factbus/shared/core/report"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Role ties the role that a route needs to the type whose methods it may call.
type Role[As any] struct {
	needs protocol.Role
	of    func(bus.Principal) (As, error)
}

// The roles.
var (
	AsGuest  = Role[bus.Guest]{rules.AnyRole, bus.Principal.Guest}
	AsCaller = Role[bus.Caller]{protocol.Caller, bus.Principal.Caller}
	asWorker = Role[bus.Worker]{protocol.Worker, bus.Principal.Worker}
	AsReader = Role[bus.Reader]{protocol.Reader, bus.Principal.Reader}
	AsAgent  = Role[bus.Agent]{protocol.Agent, bus.Principal.Agent}
	AsAdmin  = Role[bus.Admin]{protocol.Admin, bus.Principal.Admin}
	AsOwner  = Role[bus.Owner]{protocol.Admin, bus.Principal.Owner}

	// A few reports are for any key, and a few only for an admin.
	asBasicReporter = Role[report.Basic]{rules.AnyRole, basicReporter}
	AsReporter      = Role[report.Reporter]{protocol.Reader, reporter}
	asAdminReporter = Role[report.Reporter]{protocol.Admin, reporter}
)

func basicReporter(who bus.Principal) (report.Basic, error) {
	guest, err := who.Guest()
	if err != nil {
		return report.Basic{}, err
	}
	return report.BasicFor(guest), nil
}

func reporter(who bus.Principal) (report.Reporter, error) {
	reader, err := who.Reader()
	if err != nil {
		return report.Reporter{}, err
	}
	return report.For(reader), nil
}
