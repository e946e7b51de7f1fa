package durability

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/worker"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// No lease runs out here, so a task that starts twice was assigned before its claim was on disk.
func TestKillUnderDispatchStartsNoTaskTwiceAndKeepsItsLimit(t *testing.T) {
	const concurrency, callers, tasksBetweenKills = 2, 16, 150
	dir := t.TempDir()
	process := harness.Serve(t, "--data", dir, "--rate-limit", "0")
	bus := must(client.New(process.URL, ""))
	must(bus.SetLimit(t.Context(), "limited", protocol.LimitRequest{Concurrency: new(concurrency)}))
	var started sync.Map
	var running, starts atomic.Int64
	handle := func(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
		if _, before := started.LoadOrStore(task.ID, true); before {
			t.Errorf("task %s started twice, the second time as attempt %d", task.ID, task.Attempt)
		}
		if task.Type == "limited" {
			if now := running.Add(1); now > concurrency {
				t.Errorf("%d tasks ran under a limit of %d", now, concurrency)
			}
			time.Sleep(time.Millisecond)
			running.Add(-1)
		}
		starts.Add(1)
		return protocol.JSON(`{}`), ctx.Err()
	}
	t.Run("with workers", func(sub *testing.T) { // so that they sign off while the last bus still runs
		var load sync.WaitGroup
		var enough atomic.Bool
		for i := range callers {
			capability := []string{"limited", "free", "free", "free"}[i%4]
			if i < 8 {
				drive.Work(sub, bus, capability, 3, handle)
			}
			load.Go(func() { keepAsking(sub, bus, capability, &enough) })
		}
		for range *kills {
			goal := starts.Load() + tasksBetweenKills
			drive.Eventually(sub, "more tasks have run", func() bool { return starts.Load() >= goal })
			process.Kill()
			process = harness.Serve(t, "--data", dir, "--rate-limit", "0", "--listen", strings.TrimPrefix(bus.URL(), "http://"))
		}
		enough.Store(true)
		load.Wait()
	})
	if limit := must(bus.Limits(t.Context()))[0]; limit.Concurrency != concurrency || limit.Running != 0 {
		t.Errorf("with nothing running, the limit is %+v", limit)
	}
}

func keepAsking(t *testing.T, bus *client.Client, capability string, enough *atomic.Bool) {
	ctx, cancel := context.WithTimeout(t.Context(), drive.Patience)
	defer cancel()
	caller := must(bus.Connect(ctx, protocol.ConnectRequest{Name: "caller", Filter: client.OwnFactsOnly()}))
	for !enough.Load() {
		task, err := caller.Publish(ctx, protocol.Draft{Type: capability, Kind: protocol.Request, NeedCapabilities: []string{capability}})
		if err == nil {
			task, err = bus.Ended(ctx, task.ID)
		}
		if err != nil || task.State != protocol.Resolved || task.Attempt != 1 || len(task.ResultIDs) != 1 {
			t.Errorf("a task ended as %+v: %v", task, err)
			return
		}
	}
}
