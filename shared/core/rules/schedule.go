package rules

import (
	"bytes"
	"cmp"
	"regexp"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// Schedule publishes a task at set times.
type Schedule struct {
	Name     string                    `cbor:"1,keyasint"           json:"name"`
	Settings protocol.ScheduleSettings `cbor:"2,keyasint"           json:"settings"`
	Key      protocol.KeyName          `cbor:"3,keyasint,omitzero"  json:"key,omitzero"`
	State    protocol.ScheduleState    `cbor:"4,keyasint"           json:"state"`
	Next     Time                      `cbor:"5,keyasint,omitempty" json:"next_us,omitzero"` // zero unless it is active
	Firings  protocol.Firings          `cbor:"6,keyasint"           json:"firings"`
}

var scheduleName = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]{0,62}$`)

// NewSchedule validates a schedule. finest is the shortest interval that the bus can keep to.
func NewSchedule(name string, settings protocol.ScheduleSettings, key *Key, finest time.Duration, now Time) (*Schedule, error) {
	s := &Schedule{Name: name, Settings: settings}
	if !scheduleName.MatchString(name) {
		return nil, invalid("a schedule's name is up to 63 letters, digits, dots, - and _, and starts with a letter or a digit; %.70q is not", name)
	}
	if every := settings.EverySeconds; every != 0 && Duration(every) < finest {
		return nil, invalid("this bus fires a schedule at most every %s, so not every %s", finest, Duration(every))
	}
	s.Settings.Task.Kind = cmp.Or(settings.Task.Kind, protocol.Request)
	d, err := s.Draft(key)
	if err != nil {
		return nil, err
	}
	s.Settings.Task.Payload = d.Payload
	return s, s.Resume(key, now)
}

// CheckImported validates a schedule.
func (s *Schedule) CheckImported() error {
	_, err := NewSchedule(s.Name, s.Settings, new(Key), time.Second, At(time.Unix(0, 0)))
	return firstFault(err, checkChoice("state", []protocol.ScheduleState{protocol.ScheduleActive, protocol.SchedulePaused, protocol.ScheduleStopped}, s.State))
}

// Source stands for the schedule where a fact names its publisher.
func (s *Schedule) Source() string { return protocol.DeriveID("schedule", s.Name) }

// Draft is the task of a firing.
func (s *Schedule) Draft(key *Key) (Draft, error) {
	d, err := CheckDraft(s.Settings.Task, s.Source(), key)
	switch {
	case len(d.Files) > 0 || d.PayloadFile != nil || refusal.CodeOf(err) == refusal.TooLarge:
		err = invalid("a schedule keeps no files, and a payload of 96 KiB at most; give its worker a path or a URL to read")
	case err != nil:
	case !protocol.IsTask(d.Kind, d.Mode):
		err = invalid("it must be an exclusive request or observation")
	case d.ParentID != "" || len(d.After) > 0 || d.Supersedes != "" || d.IdempotencyKey != "" || d.CreatedAt != nil || d.ContentHash != "":
		err = invalid("each firing is a new root, so it takes no parent_fact_id, after, supersedes, idempotency_key, created_at or content_hash")
	}
	return d, refusal.Within("task", err)
}

// Replace makes the schedule take the place of one with its name. That one's counts and its pause stay, and so does its next firing if the timing is the same.
func (s *Schedule) Replace(old *Schedule, mayDiffer bool) error {
	if !mayDiffer && !bytes.Equal(jsonio.Encode(s.Settings), jsonio.Encode(old.Settings)) {
		return refusal.New(refusal.Conflict, "there is a schedule %s with other settings; replace it, or choose another name", s.Name)
	}
	s.Firings = old.Firings
	switch {
	case old.State == protocol.SchedulePaused:
		s.Pause()
	case old.State == protocol.ScheduleActive && old.Settings.Timing == s.Settings.Timing:
		s.Next = old.Next
	}
	return nil
}

// Pause ends the firings until Resume. Those that it leaves out are not made up for.
func (s *Schedule) Pause() { s.State, s.Next = protocol.SchedulePaused, 0 }

// Stop ends the firings of a schedule whose key no longer works.
func (s *Schedule) Stop() { s.State, s.Next = protocol.ScheduleStopped, 0 }

// Resume makes the schedule fire, under a key.
func (s *Schedule) Resume(key *Key, now Time) error {
	if s.Key = key.Named(); s.State == protocol.ScheduleActive {
		return nil
	}
	times, err := parseTiming(s.Settings.Timing)
	if err != nil {
		return err
	}
	if s.State, s.Next = protocol.ScheduleActive, times.after(now); s.Next == 0 {
		return invalid("the cron expression %q matches no day in the next five years", s.Settings.Cron)
	}
	return nil
}

// Show returns the schedule as the protocol shows it.
func (s *Schedule) Show() protocol.Schedule {
	return protocol.Schedule{
		Name: s.Name, ScheduleSettings: s.Settings, State: s.State, NextAt: s.Next.Seconds(), Key: s.Key, SourceID: s.Source(), Firings: s.Firings,
	}
}
