package rules

import (
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// onTime is how late a firing may be and still make a task, for a schedule that skips those that it missed.
const onTime = 5 * time.Minute

// Advance moves the schedule past the firing that is due, and reports whether that calls for a task.
//
// A sweeper that comes about as often as the schedule fires will now and then find two firings due. Both stand.
// Only when it is later than its pace explains was the bus down, and then all that are due become one.
func (s *Schedule) Advance(finest time.Duration, now Time) (fires bool, err error) {
	times, err := parseTiming(s.Settings.Timing)
	if err != nil {
		return false, err
	}
	due := s.Next
	if now.Sub(due) <= finest*3/2 {
		s.Next = times.after(due)
		return true, nil
	}
	var passed int
	s.Next, passed = times.catchUp(due, now)
	if since := now.Add(-onTime); s.Settings.SkipMissed && due < since {
		if recent, _ := times.catchUp(due, since); recent > now {
			s.Firings.Missed += passed
			return false, nil
		}
	}
	s.Firings.Missed += passed - 1
	return true, nil
}

// CheckOverlap refuses a firing while the last one's task, which may be gone, is unfinished.
func (s *Schedule) CheckOverlap(last *Head) error {
	if s.Settings.Overlap || last == nil || last.State.Ended() {
		return nil
	}
	return refusal.New(refusal.WrongState, "the last task, %s, is still %s", last.ID, last.State)
}

// Fired notes a firing's task.
func (s *Schedule) Fired(task string, now Time) {
	s.Firings.Fired++
	s.Firings.LastTaskID, s.Firings.FiredAt = task, now.Seconds()
}

// Skipped notes a firing that made no task.
func (s *Schedule) Skipped(why error, now Time) {
	s.Firings.Skipped++
	s.Firings.SkipReason, s.Firings.SkippedAt = cut(why.Error(), protocol.MaxNameBytes), now.Seconds()
}
