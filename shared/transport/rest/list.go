package rest

import (
	"cmp"
	"context"

	"factbus/shared/core/report"
	"factbus/shared/protocol"
)

var queryParameters = []Parameter{
	{"fact_type", "string", "A type, or a glob such as code.*"},
	{"state", "string", "created, published, claimed, resolved, dead or expired"},
	{"source_claw_id", "string", "The publisher"},
	{"claimed_by", "string", "The claw that holds the claim, or finished under it"},
	{"parent_fact_id", "string", "The parent"},
	{"min_confidence", "number", "0 to 1; a fact without a confidence passes"},
	{"exclude_superseded", "boolean", "Leave out superseded facts"},
	{"only_tasks", "boolean", "Only exclusive requests and observations"},
	{"capability", "string", "Only those that need it"},
	{"group", "string", "Only those of this group"},
	{"limit", "integer", "1 to 1000; 100 by default"},
	Cursor,
}

// list makes an endpoint of an operation that takes a query.
func list[As any](role Role[As], operation func(As, context.Context, protocol.Query) (report.Page[*protocol.Fact], error)) Endpoint {
	return giving[[]protocol.Fact](Large(calling(role, func(ctx context.Context, b As, r request) (answer, error) {
		confidence, confidenceErr := r.number("min_confidence")
		exclude, excludeErr := r.boolean("exclude_superseded")
		onlyTasks, tasksErr := r.boolean("only_tasks")
		limit, limitErr := r.whole("limit")
		if err := cmp.Or(confidenceErr, excludeErr, tasksErr, limitErr); err != nil {
			return answer{}, err
		}
		return paged(operation(b, ctx, protocol.Query{
			Type:              r.query.Get("fact_type"),
			State:             protocol.State(r.query.Get("state")),
			SourceClawID:      r.query.Get("source_claw_id"),
			ClaimedBy:         r.query.Get("claimed_by"),
			ParentID:          r.query.Get("parent_fact_id"),
			MinConfidence:     confidence,
			ExcludeSuperseded: exclude,
			OnlyTasks:         onlyTasks,
			Capability:        r.query.Get("capability"),
			Group:             r.query.Get("group"),
			Limit:             limit,
			Cursor:            r.query.Get("cursor"),
		}))
	})), queryParameters...)
}
