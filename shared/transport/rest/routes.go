// Package rest is the bus over HTTP. It turns a request into a call of one operation and
// its outcome into an answer, and holds no rule. Both homes serve these handlers.
package rest

import (
	"context"
	"slices"

	"factbus/shared/core/bus"
	"factbus/shared/core/report"
	"factbus/shared/protocol"
)

// Route is one method and path.
type Route struct {
	Pattern  string // as for http.ServeMux. It is also served under /k/{key}.
	Function string // the Lambda that serves it; "" if only one machine does

	Summary string
	Endpoint
}

// Routes declares every REST route.
func Routes() []Route {
	return slices.Concat(writes(), fileRoutes(), scheduleRoutes(), []Route{
		{"POST /batch", "batch", "Run up to 100 writes on facts", batch()},
		{"POST /claims/next", "next", "Claim the most urgent fact that matches", next},
		{"GET /facts", "query", "List facts, newest first", list(asBasicReporter, report.Basic.Query)},
		{"GET /facts/{id}", "query", "Read a fact, or wait for its end", fact},
		{"GET /facts/{id}/tree", "query", "List a fact and its descendants", tree},
		{"GET /facts/{id}/context", "query", "List the inputs, earlier turns and files of a task", Large(withID(asBasicReporter, report.Basic.Context))},
		{"GET /facts/{id}/why", "status", "Explain why a fact waits", Large(withID(asBasicReporter, report.Basic.Why))},
		{"GET /facts/{id}/stream", "query", "Read a task's answer and progress as they are made", stream},
		{"GET /facts/{id}/usage", "query", "Sum the usage of a fact and its descendants", withID(asBasicReporter, report.Basic.TreeUsage)},
		{"GET /usage", "status", "Sum tokens and cost by day, capability, key and model", usage},

		{"POST /facts/{id}/answer", "resolve", "Answer a question", withIDAndBody(AsCaller, bus.Caller.Answer)},
		{"POST /claws/connect", "connect", "Register a claw", withBody(AsCaller, bus.Caller.Connect)},
		{"POST /claws/{id}/disconnect", "disconnect", "Retire a claw", withIDAndBody(AsCaller, disconnect)},
		{"POST /claws/{id}/heartbeat", "heartbeat", "Note that a claw is alive", withID(AsCaller, bus.Caller.Heartbeat)},

		{"GET /health", "status", "Check that the bus answers", health},
		{"GET /stats", "status", "Count facts and claws", plain(AsReporter, report.Reporter.Stats)},
		{"GET /claws", "status", "List the claws", claws},
		{"GET /capabilities", "status", "List what the live claws offer", plain(asBasicReporter, report.Basic.Skills)},
		{"GET /limits", "status", "List the limits on capabilities", plain(AsReader, bus.Reader.Limits)},
		{"GET /capabilities/{id}", "status", "Find a live claw that offers a capability", withID(asBasicReporter, report.Basic.Offering)},
		{"GET /whoami", "status", "Show the name and role of the key", plain(AsGuest, bus.Guest.Identity)},
		{"GET /overview", "status", "Show the work in hand, and what needs attention", Large(plain(AsReporter, report.Reporter.Overview))},
		{"GET /history", "status", "Show throughput and waiting time, step by step", history},
		{"GET /claws/{id}", "status", "Read a claw, with the facts that it holds", withID(AsReporter, report.Reporter.Claw)},
		{"GET /claws/{id}/activity", "status", "List what a claw did lately", activity},

		{"GET /schemas", "schemas", "List the schemas' versions", plain(AsReader, bus.Reader.Schemas)},
		{"GET /schemas/{id}", "schemas", "Read a type's schema", schema},
		{"POST /schemas/{id}/validate", "schemas", "Check a payload against a type's schema", validate},
		{"PUT /schemas/{id}", "schemas", "Register a version of a type's schema", withIDAndBody(AsAdmin, bus.Admin.PutSchema)},

		{"GET /admin/dead-letter", "admin", "List the facts that died undone", list(asAdminReporter, report.Reporter.DeadLetters)},
		{"POST /admin/facts/{id}/redispatch", "admin", "Bring a dead fact back", withID(AsAdmin, bus.Admin.Redispatch)},
		{"DELETE /admin/facts/{id}", "admin", "Delete a fact", withID(AsAdmin, bus.Admin.Delete)},
		{"POST /admin/facts/cleanup", "admin", "Delete ended facts", withBody(AsAdmin, bus.Admin.Cleanup)},
		{"POST /admin/claws/{id}/isolate", "admin", "Isolate a claw", withID(AsAdmin, bus.Admin.Isolate)},
		{"POST /admin/claws/{id}/restore", "admin", "Restore a claw", withID(AsAdmin, bus.Admin.Restore)},
		{"PUT /admin/limits/{id}", "admin", "Limit, pause or resume a capability", withIDAndBody(AsAdmin, bus.Admin.SetLimit)},
		{"GET /admin/metrics", "admin", "Show how well the bus keeps up", plain(asAdminReporter, report.Reporter.Metrics)},
		{"GET /admin/webhook", "admin", "Show how the notifications stand, and their signing secret", plain(AsAdmin, bus.Admin.Webhook)},
		{"GET /admin/keys", "admin", "List the keys", plain(AsAdmin, bus.Admin.Keys)},
		{"POST /admin/keys", "admin", "Make a key", withBody(AsAdmin, bus.Admin.CreateKey)},
		{"DELETE /admin/keys/{id}", "admin", "Revoke a key", withID(AsAdmin, bus.Admin.RevokeKey)},
		{"GET /admin/audit", "admin", "List what admins have done, newest first", audit},
		{"GET /admin/spaces", "admin", "List the spaces, for the bus's admin", plain(AsOwner, bus.Owner.Spaces)},
		{"DELETE /admin/spaces/{id}", "admin", "Delete a space, with its keys and all its data", withID(AsOwner, bus.Owner.DeleteSpace)},
	})
}

// writes is a claw's writes on facts. They can also be sent in a batch, or on a socket.
func writes() []Route {
	return []Route{
		{"POST /facts", "publish", "Publish a fact", publish},
		{"POST /facts/{id}/claim", "claim", "Claim a fact", withIDAndBody(asWorker, bus.Worker.Claim)},
		{"POST /facts/{id}/renew", "renew", "Extend a claim, with any progress and output", withIDAndBody(asWorker, bus.Worker.Renew)},
		{"POST /facts/{id}/wait", "renew", "Say that a task's holder waits for a fact", withIDAndBody(asWorker, bus.Worker.Wait)},
		{"POST /facts/{id}/release", "release", "Hand a claim back", withIDAndBody(asWorker, bus.Worker.Release)},
		{"POST /facts/{id}/fail", "fail", "End a claim with an error", withIDAndBody(asWorker, bus.Worker.Fail)},
		{"POST /facts/{id}/resolve", "resolve", "Finish a fact, with results", withIDAndBody(asWorker, bus.Worker.Resolve)},
		{"POST /facts/{id}/cancel", "cancel", "Cancel a fact and its descendants", cancel},
		{"POST /facts/{id}/retry", "cancel", "Bring back a dead fact of the claw's own", withIDAndBody(AsAgent, bus.Agent.Retry)},
		{"POST /facts/{id}/corroborate", "validate", "Vouch for a fact", withIDAndBody(AsAgent, bus.Agent.Corroborate)},
		{"POST /facts/{id}/contradict", "validate", "Dispute a fact", withIDAndBody(AsAgent, bus.Agent.Contradict)},
	}
}

var health = giving[protocol.Health](Endpoint{call: func(_ context.Context, _ bus.Principal, r request) (answer, error) { return ok(r.bus.Health(), nil) }})

func disconnect(b bus.Caller, ctx context.Context, id string, who protocol.DisconnectRequest) (protocol.ClawStatus, error) {
	return b.Disconnect(ctx, protocol.Credentials{ClawID: id, Token: who.Token})
}
