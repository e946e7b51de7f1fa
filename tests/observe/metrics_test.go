package observe

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

// work takes one task through each move, and leaves another stranded.
func work(t *testing.T, text string) (worker *wire.Claw, task string) {
	worker = wire.Connect(t, wire.Types("task"))
	socket := worker.Subscribe()
	worker.Publish(`say "hi"`, nil)
	task = worker.Publish("task", wire.Obj{"payload": wire.Obj{"text": text}, "max_attempts": 2})
	act := func(verb string, fields wire.Obj) { worker.Act(verb, task, fields).Want(t, http.StatusOK) }
	act("claim", nil)
	act("release", nil)
	act("claim", nil)
	act("renew", wire.Obj{"progress": text})
	act("fail", wire.Obj{"error": text, "retry_after_seconds": 0})
	act("claim", wire.Obj{"lease_seconds": 1})
	socket.EventWith(2e9, "fact_dead", task, "state", "dead")
	wire.Call(t, "POST", "/admin/facts/"+task+"/redispatch", nil).Want(t, http.StatusOK)
	act("claim", nil)
	act("resolve", nil)
	worker.Act("claim", task, nil).Want(t, http.StatusConflict)
	return worker, task
}

func TestMetricsTellWhatHappened(t *testing.T) {
	serve(t)
	work(t, "text")
	scraped := wire.Call(t, "GET", "/metrics", nil).Want(t, http.StatusOK).Body
	for _, line := range []string{
		`moves_total{move="published"} 2`, `moves_total{move="claimed"} 4`, `moves_total{move="released"} 1`, `moves_total{move="failed"} 1`,
		`moves_total{move="lapsed"} 1`, `moves_total{move="redispatched"} 1`, `moves_total{move="resolved"} 1`,
		`deaths_total{reason="attempts_exhausted"} 1`, `deaths_total{reason="cancelled"} 0`, `deaths_total{reason="rejected"} 0`,
		`tasks_waiting_by_cause{cause="stranded"} 1`, `tasks_waiting_by_cause{cause="all_resting"} 0`,
		`wait_seconds_count 4`, `run_seconds_count 1`, `request_seconds_count{route="POST /facts"} 2`,
		`refusals_total{route="POST /facts/{id}/claim",status="409"} 1`,
		`facts{state="resolved"} 1`, `claws_connected 1`, `tasks_waiting 1`, `tasks_stranded 1`, `queue_depth{fact_type="say \"hi\""} 1`,
	} {
		if !bytes.Contains(scraped, []byte("\nfactbus_"+line+"\n")) {
			t.Errorf("the metrics lack factbus_%s", line)
		}
	}
	if !bytes.Contains(scraped, []byte("\nfactbus_fanout_lag_seconds_count ")) || bytes.Contains(scraped, []byte("fanout_lag_seconds_count 0\n")) {
		t.Error("no fan-out was timed")
	}
	if problems, err := promlint.New(bytes.NewReader(scraped)).Lint(); err != nil || len(problems) > 0 {
		t.Errorf("promlint: %v %v", err, problems)
	}
}

func TestLogsCarryIDsAndNoSecrets(t *testing.T) {
	for level, want := range map[string]string{
		"info":  "lapsed died redispatched",
		"debug": "published claimed released claimed failed claimed lapsed died redispatched claimed resolved",
	} {
		const private = "what only the agents should read"
		bus, key := serve(t, "--log-format", "json", "--log-level", level)
		worker, task := work(t, private)
		if err := bus.Stop(); err != nil {
			t.Fatal(err)
		}
		var steps []string
		for line := range strings.Lines(bus.Log()) {
			if entry := decode(t, []byte(line)).(wire.Obj); entry["fact_id"] == task && entry["claw_id"] == worker.ID {
				steps = append(steps, strings.TrimPrefix(entry["msg"].(string), "fact "))
			} else if level == "info" {
				t.Errorf("an ordinary request was logged: %s", line)
			}
		}
		if got := strings.Join(steps, " "); got != want {
			t.Errorf("at %s the log says %q, want %q", level, got, want)
		}
		for _, secret := range []string{key, worker.Token, private} {
			if strings.Contains(bus.Log(), secret) {
				t.Errorf("the log holds %q", secret)
			}
		}
	}
	harness.Fails(t, "it must be text or json", nil, "serve", "--log-format", "xml")
	harness.Fails(t, "it must be debug, info, warn or error", nil, "serve", "--log-level", "loud")
}
