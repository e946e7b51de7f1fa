package bus

import (
	"context"

	"factbus/shared/core/rules"
)

// reviewSchedule makes the firing that is due. The task and the schedule's move are one commit,
// so of two sweepers one fires, and a crash leaves both or neither.
func (b *Bus) reviewSchedule(ctx context.Context, name string) error {
	return b.run(ctx, func(t *tx) error {
		s := t.Schedule(name)
		if s == nil || !t.Passed(s.Next) {
			return nil
		}
		key := t.KeyOf(s)
		if key == nil {
			s.Stop()
			t.SaveSchedule(s)
			return nil
		}
		fires, err := s.Advance(t.config.FinestSchedule, t.Now)
		if fires {
			if refused := (&tx{t.Tx, t.holderOf(key).bus}).fire(s); refused != nil {
				s.Skipped(refused, t.Now)
			}
		}
		t.SaveSchedule(s)
		return err
	})
}

// fire stages a schedule's task, or refuses and stages none. Save the schedule afterwards.
func (t *tx) fire(s *rules.Schedule) error {
	if last := s.Firings.LastTaskID; last != "" {
		if err := s.CheckOverlap(t.Head(last)); err != nil {
			return err
		}
	}
	d, err := t.scheduledDraft(s)
	if err != nil {
		return err
	}
	if err := t.checkRoomToPublish(d); err != nil {
		return err
	}
	id, _ := d.ID(t.Now)
	if _, err = t.accept(&rules.Claw{ID: d.Source}, d, id, false); err == nil {
		s.Fired(id, t.Now)
	}
	return err
}

// scheduledDraft is checked at each firing, since a schema may be newer than the schedule.
func (t *tx) scheduledDraft(s *rules.Schedule) (rules.Draft, error) {
	d, err := s.Draft(t.key)
	if err != nil {
		return d, err
	}
	return d, t.checkSchema(nil, d)
}
