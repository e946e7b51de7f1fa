package bus

import (
	"context"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// PutSchedule adds a schedule, which fires under the admin's key for as long as that works. It is safe to repeat.
func (a Admin) PutSchedule(ctx context.Context, name string, r protocol.ScheduleRequest) (protocol.Schedule, error) {
	return transact(ctx, a.bus, func(t *tx) (none protocol.Schedule, _ error) {
		s, err := rules.NewSchedule(name, r.ScheduleSettings, t.key, t.config.FinestSchedule, t.Now)
		if err != nil {
			return none, err
		}
		if _, err := t.scheduledDraft(s); err != nil {
			return none, err
		}
		if old := t.Schedule(name); old != nil {
			if err := s.Replace(old, r.Replace); err != nil {
				return none, err
			}
		}
		t.SaveSchedule(s)
		asked := r
		asked.Task.Payload = nil // an act is kept for a year, and a payload is large
		t.audit("add_schedule", name, asked)
		return s.Show(), nil
	})
}

// PauseSchedule ends a schedule's firings for now.
func (a Admin) PauseSchedule(ctx context.Context, name string) (protocol.Schedule, error) {
	return a.changeSchedule(ctx, "pause_schedule", name, func(t *tx, s *rules.Schedule) error {
		s.Pause()
		t.SaveSchedule(s)
		return nil
	})
}

// ResumeSchedule makes a paused or stopped schedule fire again, from now on under this admin's key.
func (a Admin) ResumeSchedule(ctx context.Context, name string) (protocol.Schedule, error) {
	return a.changeSchedule(ctx, "resume_schedule", name, func(t *tx, s *rules.Schedule) error {
		err := s.Resume(t.key, t.Now)
		t.SaveSchedule(s)
		return err
	})
}

// RunSchedule makes one more task now, under this admin's key, even if the schedule is paused. Its next firing stays as it is.
func (a Admin) RunSchedule(ctx context.Context, name string) (protocol.Schedule, error) {
	return a.changeSchedule(ctx, "run_schedule", name, func(t *tx, s *rules.Schedule) error {
		err := t.fire(s)
		t.SaveSchedule(s)
		return err
	})
}

// RemoveSchedule deletes a schedule. Its tasks stay.
func (a Admin) RemoveSchedule(ctx context.Context, name string) (protocol.Schedule, error) {
	return a.changeSchedule(ctx, "remove_schedule", name, func(t *tx, _ *rules.Schedule) error {
		t.Remove(records.Schedules.Key(name))
		return nil
	})
}

func (a Admin) changeSchedule(ctx context.Context, action, name string, change func(*tx, *rules.Schedule) error) (protocol.Schedule, error) {
	return transact(ctx, a.bus, func(t *tx) (protocol.Schedule, error) {
		s := t.Schedule(name)
		if s == nil {
			return protocol.Schedule{}, refusal.New(refusal.NotFound, "there is no schedule %.64q; `factbus schedule list` shows them", name)
		}
		err := change(t, s)
		t.audit(action, name, nil)
		return s.Show(), err
	})
}
