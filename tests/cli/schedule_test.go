package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"factbus/shared/protocol"
	"factbus/tests/harness/drive"
)

func TestAScheduleFiresAndShowsItsSkips(t *testing.T) {
	u := newUser(t)
	u.run("schedule", "add", "tick", "--every", "1s", "shout", "hello").Expect(0, "next fires at", "will wait for a worker")
	var s protocol.Schedule
	drive.Eventually(t, "a firing is skipped", func() bool {
		s = decode[[]protocol.Schedule](t, u.output("schedule", "list", "--json"))[0]
		return s.Skipped > 0
	})
	u.run("schedule", "list").Expect(0, "every 1s", s.LastTaskID+", is still published")
	u.run("schedule", "pause", "tick").Expect(0, "is paused")
	u.script("shout", "tr a-z A-Z")
	same(t, u.output("get", "--wait", s.LastTaskID), "HELLO")
	same(t, u.output("get", "--wait", u.output("schedule", "run", "tick")), "HELLO")
	u.run("schedule", "add", "tick", "--every", "2s", "shout", "hello").Expect(1, "--replace")
	u.run("schedule", "remove", "tick").Expect(0)
	u.run("schedule", "run", "tick").Expect(1, "there is no schedule")
}

func TestAScheduledPlanGoesToTheSupervisor(t *testing.T) {
	u := newUser(t)
	file := filepath.Join(t.TempDir(), "plan.yaml")
	add := func(plan, zone string) *drive.Process {
		same(t, os.WriteFile(file, []byte(plan), 0o600), nil)
		return u.run("schedule", "add", "nightly", "--cron", "0 2 * * *", "--tz", zone, "-f", file)
	}
	const plan = "reviewer: none\nwriter: none\nsteps:\n  - {id: a, capability: shout, task: hello}\n"
	add(plan+"  - {id: b, capability: shout, task: again, after: [c]}\n", "Asia/Tokyo").Expect(1, "plan.yaml", "line 5")
	add(plan, "Asia/Tokio").Expect(1, `no time zone "Asia/Tokio"`)
	add(plan, "Asia/Tokyo").Expect(0, "02:00:00 JST")
	u.script("shout", "tr a-z A-Z")
	u.Worker("--supervise")
	u.run("get", "--wait", u.output("schedule", "run", "nightly")).Expect(0, "HELLO")
}
