// Package rest is the bus over HTTP. It turns a request into a call of one operation and
// its outcome into an answer, and holds no rule. Both homes serve these handlers.
package rest

import (
	"context"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
)

// Route is one method and path.
type Route struct {
	Pattern  string        // as for http.ServeMux. It is also served under /k/{key}.
	Function string        // the Lambda that serves it; "" if only one machine does
	Needs    protocol.Role // "" if it needs no key
	Summary  string
	Endpoint
}

const (
	anyone = protocol.Role("")
	reader = protocol.Reader
	agent  = protocol.Agent
	admin  = protocol.Admin
)

// Routes declares every REST route.
func Routes() []Route {
	return append(batchable(), []Route{
		{"POST /batch", "batch", agent, "Run up to 100 writes on facts", batch(batchable())},
		{"POST /claims/next", "next", agent, "Claim the most urgent fact that matches", next},
		{"GET /facts", "query", reader, "List facts, newest first", list((*bus.Bus).Query)},
		{"GET /facts/{id}", "query", reader, "Read a fact, or wait for its end", fact},
		{"GET /facts/{id}/tree", "query", reader, "List a fact and its descendants", tree},
		{"GET /facts/{id}/why", "status", reader, "Explain why a fact waits", large(withID((*bus.Bus).Why))},

		{"POST /claws/connect", "connect", agent, "Register a claw", withBody((*bus.Bus).Connect)},
		{"POST /claws/{id}/disconnect", "disconnect", agent, "Retire a claw", withIDAndBody(disconnect)},
		{"POST /claws/{id}/heartbeat", "heartbeat", agent, "Note that a claw is alive", withID((*bus.Bus).Heartbeat)},

		{"GET /health", "status", anyone, "Check that the bus answers", plain(health)},
		{"GET /stats", "status", reader, "Count facts and claws", plain((*bus.Bus).Stats)},
		{"GET /claws", "status", reader, "List the claws", claws},
		{"GET /capabilities/{id}", "status", reader, "Find a live claw that offers a capability", withID((*bus.Bus).Offering)},
		{"GET /whoami", "status", reader, "Show the name and role of the key", plain((*bus.Bus).Identity)},
		{"GET /overview", "status", reader, "Show the work in hand, and what needs attention", large(plain((*bus.Bus).Overview))},
		{"GET /history", "status", reader, "Show throughput and waiting time, step by step", history},
		{"GET /claws/{id}", "status", reader, "Read a claw, with the facts that it holds", withID((*bus.Bus).Claw)},
		{"GET /claws/{id}/activity", "status", reader, "List what a claw did lately", activity},

		{"GET /schemas", "schemas", reader, "List the schemas' versions", plain((*bus.Bus).Schemas)},
		{"GET /schemas/{id}", "schemas", reader, "Read a type's schema", schema},
		{"POST /schemas/{id}/validate", "schemas", reader, "Check a payload against a type's schema", validate},
		{"PUT /schemas/{id}", "schemas", admin, "Register a version of a type's schema", withIDAndBody((*bus.Bus).PutSchema)},

		{"GET /admin/dead-letter", "admin", admin, "List the facts that died undone", list((*bus.Bus).DeadLetters)},
		{"POST /admin/facts/{id}/redispatch", "admin", admin, "Bring a dead fact back", withID((*bus.Bus).Redispatch)},
		{"DELETE /admin/facts/{id}", "admin", admin, "Delete a fact", withID((*bus.Bus).Delete)},
		{"POST /admin/facts/cleanup", "admin", admin, "Delete ended facts", withBody((*bus.Bus).Cleanup)},
		{"POST /admin/claws/{id}/isolate", "admin", admin, "Isolate a claw", withID((*bus.Bus).Isolate)},
		{"POST /admin/claws/{id}/restore", "admin", admin, "Restore a claw", withID((*bus.Bus).Restore)},
		{"GET /admin/metrics", "admin", admin, "Show how well the bus keeps up", plain((*bus.Bus).Metrics)},
		{"GET /admin/keys", "admin", admin, "List the keys", plain((*bus.Bus).Keys)},
		{"POST /admin/keys", "admin", admin, "Make a key", withBody((*bus.Bus).CreateKey)},
		{"DELETE /admin/keys/{id}", "admin", admin, "Revoke a key", withID((*bus.Bus).RevokeKey)},
	}...)
}

// batchable is a claw's writes on facts.
func batchable() []Route {
	return []Route{
		{"POST /facts", "publish", agent, "Publish a fact", publish},
		{"POST /facts/{id}/claim", "claim", agent, "Claim a fact", withIDAndBody((*bus.Bus).Claim)},
		{"POST /facts/{id}/renew", "renew", agent, "Extend a claim", withIDAndBody((*bus.Bus).Renew)},
		{"POST /facts/{id}/release", "release", agent, "Hand a claim back", withIDAndBody((*bus.Bus).Release)},
		{"POST /facts/{id}/fail", "fail", agent, "End a claim with an error", withIDAndBody((*bus.Bus).Fail)},
		{"POST /facts/{id}/resolve", "resolve", agent, "Finish a fact, with results", withIDAndBody((*bus.Bus).Resolve)},
		{"POST /facts/{id}/cancel", "cancel", agent, "Cancel a fact and its descendants", cancel},
		{"POST /facts/{id}/corroborate", "validate", agent, "Vouch for a fact", withIDAndBody((*bus.Bus).Corroborate)},
		{"POST /facts/{id}/contradict", "validate", agent, "Dispute a fact", withIDAndBody((*bus.Bus).Contradict)},
	}
}

func health(b *bus.Bus, _ context.Context) (protocol.Health, error) { return b.Health(), nil }

func disconnect(b *bus.Bus, ctx context.Context, id string, who protocol.DisconnectRequest) (protocol.ClawStatus, error) {
	return b.Disconnect(ctx, protocol.Credentials{ClawID: id, Token: who.Token})
}
