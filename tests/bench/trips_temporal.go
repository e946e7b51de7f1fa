package main

import (
	"context"
	"crypto/rand"
	"log/slog"
	"path/filepath"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
)

// startTemporal runs the development server, which is one process on SQLite. It says little of a production cluster.
// With these pragmas SQLite syncs its log at each commit.
func startTemporal() *process {
	p := newProcess()
	return p.start(*temporal, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", p.port, "--log-level", "error",
		"--db-filename", filepath.Join(p.dir, "temporal.db"), "--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=FULL",
		"--dynamic-config-value", "activity.enableStandalone=true", "--dynamic-config-value", "history.enableChasm=true")
}

// dialTemporal waits, since the server listens before it is healthy.
func dialTemporal(r *round) (conn client.Client) {
	r.waitUntil(func() bool {
		var err error
		conn, err = client.DialContext(r.ctx, client.Options{HostPort: r.server.address, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
		return err == nil
	})
	return conn
}

// temporalTeam makes each trip a standalone activity, which takes fewer writes than a workflow around one.
func temporalTeam(r *round) func(int) caller {
	echo := func(_ context.Context, payload []byte) ([]byte, error) { return payload, nil }
	for _, slots := range r.fleet() {
		conn := dialTemporal(r)
		w := worker.New(conn, capability, worker.Options{MaxConcurrentActivityExecutionSize: slots, MaxConcurrentActivityTaskPollers: slots, DisableWorkflowWorker: true})
		w.RegisterActivityWithOptions(echo, activity.RegisterOptions{Name: capability})
		check(w.Start())
		r.atEnd(func() {
			w.Stop()
			conn.Close()
		})
	}
	return func(int) caller {
		conn := dialTemporal(r)
		r.atEnd(conn.Close)
		return func(payload []byte) (answer []byte) {
			options := client.StartActivityOptions{ID: rand.Text(), TaskQueue: capability, StartToCloseTimeout: time.Minute}
			check(must(conn.ExecuteActivity(r.ctx, options, capability, payload)).Get(r.ctx, &answer))
			return answer
		}
	}
}
