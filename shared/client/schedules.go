package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"factbus/shared/protocol"
)

func schedulePath(name string) string { return "/admin/schedules/" + url.PathEscape(name) }

// Schedules yields the schedules, by name.
func (c *Client) Schedules(ctx context.Context) iter.Seq2[protocol.Schedule, error] {
	return list[protocol.Schedule](ctx, c, "/schedules", nil)
}

// PutSchedule adds a schedule. It needs an admin key, as do the methods below.
func (c *Client) PutSchedule(ctx context.Context, name string, r protocol.ScheduleRequest) (protocol.Schedule, error) {
	r.Task = r.Task.WithChosenTTL()
	return callWithRetry[protocol.Schedule](ctx, c, http.MethodPut, schedulePath(name), r)
}

// PauseSchedule ends a schedule's firings for now.
func (c *Client) PauseSchedule(ctx context.Context, name string) (protocol.Schedule, error) {
	return callWithRetry[protocol.Schedule](ctx, c, http.MethodPost, schedulePath(name)+"/pause", nil)
}

// ResumeSchedule makes a schedule fire again, under this client's key.
func (c *Client) ResumeSchedule(ctx context.Context, name string) (protocol.Schedule, error) {
	return callWithRetry[protocol.Schedule](ctx, c, http.MethodPost, schedulePath(name)+"/resume", nil)
}

// RunSchedule makes a schedule's task now, and that is the answer's LastTaskID. It is sent once.
func (c *Client) RunSchedule(ctx context.Context, name string) (protocol.Schedule, error) {
	return call[protocol.Schedule](ctx, c, http.MethodPost, schedulePath(name)+"/run", nil)
}

// RemoveSchedule deletes a schedule. It is sent once.
func (c *Client) RemoveSchedule(ctx context.Context, name string) (protocol.Schedule, error) {
	return call[protocol.Schedule](ctx, c, http.MethodDelete, schedulePath(name), nil)
}
