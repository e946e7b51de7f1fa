package rest

import (
	"context"

	"factbus/shared/core/bus"
	"factbus/shared/core/report"
	"factbus/shared/protocol"
)

// scheduleRoutes are the admin function's where they work out a firing, since only it and the sweeper carry the time zones.
func scheduleRoutes() []Route {
	return []Route{
		{"GET /schedules", "status", "List the schedules", schedules},
		{"PUT /admin/schedules/{id}", "admin", "Add or replace a schedule", withIDAndBody(AsAdmin, bus.Admin.PutSchedule)},
		{"POST /admin/schedules/{id}/pause", "admin", "Pause a schedule", withID(AsAdmin, bus.Admin.PauseSchedule)},
		{"POST /admin/schedules/{id}/resume", "admin", "Resume a schedule, under this key", withID(AsAdmin, bus.Admin.ResumeSchedule)},
		{"POST /admin/schedules/{id}/run", "admin", "Make a schedule's task now", withID(AsAdmin, bus.Admin.RunSchedule)},
		{"DELETE /admin/schedules/{id}", "admin", "Remove a schedule", withID(AsAdmin, bus.Admin.RemoveSchedule)},
	}
}

var schedules = giving[[]protocol.Schedule](Large(calling(AsReporter, func(ctx context.Context, b report.Reporter, r request) (answer, error) {
	return paged(b.Schedules(ctx, r.query.Get("cursor")))
})), Cursor)
