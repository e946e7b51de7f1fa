package bus

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Sensed is what a lasting claw has to know, read from the facts.
type Sensed struct {
	Outcomes  []Outcome        // of its own tasks; each is told once
	Fresh     []*protocol.Fact // waiting facts that it has not been told of: tasks first, the most urgent first
	Reminders []*protocol.Fact // tasks that it was told of or published, and can still claim
	Holding   []string         // the facts that it has claimed
	More      bool             // the limit left out something new
}

// Outcome is an ended task with its results.
type Outcome struct {
	Task    *protocol.Fact
	Results []*protocol.Fact
}

// Sense tells a lasting claw of up to limit facts, and moves its cursor past them. It waits only while nothing is new.
// A call that is cancelled stops waiting, and leaves the cursor where it was.
func (c Caller) Sense(ctx context.Context, call Call, limit int, waitSeconds float64) (Sensed, error) {
	var s *sensing
	err := c.bus.wait(ctx, waitSeconds, &waiter{claw: call.claw.ID, filter: &call.claw.Filter}, func() (done bool, err error) {
		s = &sensing{tx: c.bus.begin(ctx), room: limit, bytes: protocol.MaxPageBytes / 4}
		if err := s.look(call.claw.ID); err != nil {
			return false, err
		}
		return len(s.Outcomes)+len(s.Fresh) > 0 || s.me.Cursor.IsCancelled(call.Call), nil
	})
	if err != nil {
		return Sensed{}, err
	}
	// A caller that has gone would never see the answer, so the cursor must not move.
	if err := errors.Join(s.remind(), ctx.Err()); err != nil {
		return Sensed{}, err
	}
	return s.Sensed, c.bus.moveCursor(ctx, call, s.advance)
}

// sensing is one look at the facts on a claw's behalf.
type sensing struct {
	*tx
	Sensed
	me          *rules.Claw
	room, bytes int // what is left of the limit, and of the answer's size

	settled []string      // awaited facts that need no more watching
	asked   []string      // its broadcast requests that may yet be answered
	shown   []string      // the cursor's new marks
	told    rules.Telling // what a cancel of the call would take back
	again   hitList       // the tasks to remind it of
}

func (s *sensing) look(claw string) error {
	s.Fetch(records.Claws.Key(claw), records.Slots.Key(claw))
	if s.me = s.Claw(claw); s.me == nil || s.me.Cursor == nil {
		return cmp.Or(s.Err, records.NoSuchClaw(claw))
	}
	s.Holding = cmp.Or(s.Slots(claw), new(rules.Slots)).Held.All()
	if s.findOutcomes(); s.Err != nil {
		return s.Err
	}
	return s.findFresh()
}

// fits takes room for a fact, or notes that there is more.
func (s *sensing) fits(f rules.Fact) bool {
	if s.room == 0 || s.bytes <= 0 {
		s.More = true
		return false
	}
	s.room, s.bytes = s.room-1, s.bytes-f.ShownSize()
	return true
}

func (s *sensing) findOutcomes() {
	for i, h := range s.Heads(s.me.Cursor.Awaited) {
		id := s.me.Cursor.Awaited[i]
		switch {
		case h == nil, h.IsForAll() && h.State.Ended() && s.Passed(h.Expiry(s.Clock)):
			s.settled = append(s.settled, id)
		case h.IsForAll(): // any number may answer it, even after it has ended
			s.asked = append(s.asked, id)
		case h.State.Ended() && !s.More:
			if f, ok := s.Whole(h); ok && s.fits(f) {
				s.Outcomes, s.settled = append(s.Outcomes, s.outcome(f)), append(s.settled, id)
				s.told.Outcomes = append(s.told.Outcomes, id)
			}
		}
	}
}

func (s *sensing) outcome(task rules.Fact) Outcome {
	outcome := Outcome{Task: task.Show(s.Clock)}
	for _, id := range task.ResultIDs() {
		if result, ok := s.Fact(id); ok {
			outcome.Results, s.bytes = append(outcome.Results, result.Show(s.Clock)), s.bytes-result.ShownSize()
		}
	}
	return outcome
}

func (s *sensing) advance(c *rules.Cursor) (told rules.Telling, moved bool) {
	moved = c.Settle(s.settled...) || !slices.Equal(c.Shown, s.shown)
	c.Shown = s.shown
	return s.told, moved
}
