package bus_test

import (
	"bytes"
	"strings"
	"sync"
	"testing"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/core/report"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func every(d time.Duration) protocol.ScheduleSettings {
	return protocol.ScheduleSettings{Timing: protocol.Timing{EverySeconds: d.Seconds()}, Task: protocol.Draft{Type: "task"}}
}

func (w *world) addSchedule(s protocol.ScheduleSettings) {
	must(w.PutSchedule(w.ctx, "s", protocol.ScheduleRequest{ScheduleSettings: s}))
}

func (w *world) schedule() protocol.Schedule {
	w.jump(2 * w.store.Lag)
	return must(w.Schedules(w.ctx, "")).Items[0]
}

// expectFirings checks the counts, and that there is a fact for each that fired.
func (w *world) expectFirings(fired, skipped, missed int) {
	w.t.Helper()
	s := w.schedule()
	same(w, "fired, skipped, missed and stored", []int{s.Fired, s.Skipped, s.Missed, len(w.everything())}, []int{fired, skipped, missed, fired})
}

func TestRacingSweepersMakeOneTaskOfEachFiring(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		settings := every(time.Minute)
		settings.Overlap = true
		w.addSchedule(settings)
		for range 20 { // more than a tree is deep
			w.jump(time.Minute)
			var sweepers sync.WaitGroup
			for range 4 {
				other := must(bus.Open(w.ctx, w.config))
				sweepers.Go(func() { must(0, other.Sweep(w.ctx)) })
			}
			sweepers.Wait()
		}
		w.expectFirings(20, 0, 0)
	})
}

func TestASweeperAsSlowAsTheScheduleMissesNothing(t *testing.T) {
	w := newWorld(t, onAWS, func(w *world) { w.config.FinestSchedule = time.Minute })
	settings := every(time.Minute)
	settings.Overlap = true
	w.addSchedule(settings)
	for _, seconds := range []time.Duration{61, 58, 62, 60, 57, 63} { // it comes just after one firing, and just before the next
		w.jump(seconds * time.Second)
		w.sweep()
	}
	w.expectFirings(5, 0, 0)
}

func TestAFiringIsSkippedWhileTheLastIsUnfinished(t *testing.T) {
	w := newWorld(t)
	w.addSchedule(every(10 * time.Second))
	w.pass(35 * time.Second)
	w.expectFirings(1, 2, 0)
	last := w.schedule().LastTaskID
	same(w, "the reason names the task", strings.Contains(w.schedule().SkipReason, last), true)
	w.refused(refusal.WrongState, errorOf(w.RunSchedule(w.ctx, "s")))

	w.connect(1, "task").finish(last)
	w.pass(10 * time.Second)
	w.expectFirings(2, 2, 0)
}

func TestFiringsMissedInDowntime(t *testing.T) {
	for _, timing := range []protocol.Timing{{EverySeconds: 3600}, {Cron: "@hourly", Zone: "Europe/Berlin"}} {
		for skip, fired := range map[bool]int{false: 1, true: 0} {
			w := newWorld(t)
			w.addSchedule(protocol.ScheduleSettings{Timing: timing, Task: protocol.Draft{Type: "task"}, Overlap: true, SkipMissed: skip})
			w.restart(5*time.Hour + 30*time.Minute)
			w.pass(3 * time.Second)
			w.expectFirings(fired, 0, 5-fired)
			w.jump(30 * time.Minute)
			w.sweep()
			w.expectFirings(fired+1, 0, 5-fired)
		}
	}
}

func TestPauseRunReplaceAndRemove(t *testing.T) {
	w := newWorld(t)
	settings := every(10 * time.Second)
	settings.Overlap = true
	w.addSchedule(settings)
	next := w.schedule().NextAt
	w.addSchedule(settings)
	same(w, "the next firing after a repeated add", w.schedule().NextAt, next)
	w.refused(refusal.Conflict, errorOf(w.PutSchedule(w.ctx, "s", protocol.ScheduleRequest{ScheduleSettings: every(time.Hour)})))

	must(w.PauseSchedule(w.ctx, "s"))
	w.pass(time.Minute)
	must(w.RunSchedule(w.ctx, "s"))
	must(w.ResumeSchedule(w.ctx, "s"))
	w.pass(11 * time.Second)
	w.expectFirings(2, 0, 0)

	must(w.PutSchema(w.ctx, "task", protocol.SchemaRequest{Version: "1.0.0", Schema: protocol.JSON(`{"required":["url"]}`)}))
	w.pass(10 * time.Second)
	w.expectFirings(2, 1, 0)

	must(w.RemoveSchedule(w.ctx, "s"))
	w.refused(refusal.NotFound, errorOf(w.RunSchedule(w.ctx, "s")))
	same(w, "the last act", must(w.Audit(w.ctx, "")).Items[0].Action, "remove_schedule")
}

func TestAScheduleOfASleepingSpaceFiresUntilItsKeyExpires(t *testing.T) {
	withOwner(t, func(w *world, _ bus.Owner) {
		lasting := w.team("acme")
		key := must(lasting.CreateKey(w.ctx, protocol.KeyRequest{Name: "brief", Role: protocol.Admin, ExpiresInSeconds: new(5400.0)}))
		must(team{secret: key.Secret}.on(w).PutSchedule(w.ctx, "s", protocol.ScheduleRequest{ScheduleSettings: every(time.Hour)}))
		after := func(sweeps int) protocol.Schedule {
			for range sweeps {
				w.jump(10*time.Minute + time.Second)
				w.sweep()
			}
			return must(report.For(lasting.Reader).Schedules(w.ctx, "")).Items[0]
		}
		first := must(lasting.Fact(w.ctx, after(6).LastTaskID, 0))
		same(w, "the task's key", first.SourceKey.Name, "brief")
		must(lasting.Cancel(w.ctx, first.ID, protocol.Credentials{}))
		same(w, "once the key has expired", after(4).State, protocol.ScheduleStopped)
		same(w, "fired", after(6).Fired, 1)
		must(lasting.ResumeSchedule(w.ctx, "s"))
		same(w, "fired under the other key", after(6).Fired, 2)
	})
}

func TestAnImportedScheduleGoesOn(t *testing.T) {
	w := newWorld(t)
	w.addSchedule(every(10 * time.Second))
	w.pass(11 * time.Second)
	var file bytes.Buffer
	w.ok(w.Export(w.ctx, &file))
	restored := newWorld(t)
	restored.jump(11 * time.Second)
	must(restored.Import(w.ctx, &file))
	restored.pass(10 * time.Second)
	restored.expectFirings(1, 1, 0)
}
