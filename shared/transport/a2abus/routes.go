// Package a2abus is the bus as an A2A server, for 1.0 and 0.3 clients. A task is a fact, and nothing else is kept,
// so any process can answer any request. Package rest must not import it, or every function on AWS would carry the A2A library.
package a2abus

import (
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"factbus/shared/core/bus"
	"factbus/shared/transport/rest"
)

// Home says whether a response may stay open.
type Home bool

// The homes.
const (
	OneMachine Home = true
	Function   Home = false // it cannot stream, and its gateway waits 29 s
)

type server struct {
	bus  *bus.Bus
	home Home
}

// Routes declares the agents and their cards. Some clients add a slash to an agent's URL.
func (home Home) Routes(b *bus.Bus) []rest.Route {
	s := server{b, home}
	call := func(path, summary string) rest.Route {
		return rest.Route{Pattern: "POST " + path, Function: "a2a", Summary: summary, Endpoint: rest.Streaming(rest.AsCaller, s.serveCall)}
	}
	card := func(path, summary string) rest.Route {
		return rest.Route{Pattern: "GET " + path + a2asrv.WellKnownAgentCardPath, Function: "a2a", Summary: summary, Endpoint: rest.Public(s.serveCard)}
	}
	return []rest.Route{
		call("/a2a", "Serve A2A, by the skill that a message names"),
		call("/a2a/{$}", "The same as /a2a"),
		call("/a2a/{id}", "Serve A2A for one capability"),
		call("/a2a/{id}/{$}", "The same as /a2a/{id}"),
		card("", "Show the live capabilities as an A2A card"),
		card("/a2a", "The same as the bus's card"),
		card("/a2a/{id}", "Show one capability's A2A card"),
	}
}
