package rules

import (
	"slices"
	"time"
)

const (
	// longestGrace gives claws the time to find the bus again before they lose anything.
	longestGrace = 120 * time.Second
	// mostOutages keeps the record within the one kilobyte that DynamoDB bills as a unit.
	mostOutages = 32
)

// Uptime records when the bus has run. The zero value says that it always has.
type Uptime struct {
	// Seen is when the bus last noted that it runs. If it has not done so again by Due, it has been down since Seen.
	Seen    Time     `cbor:"1,keyasint"           json:"seen_us"`
	Due     Time     `cbor:"2,keyasint"           json:"-"`
	Outages []Outage `cbor:"3,keyasint,omitempty" json:"outages,omitempty"` // oldest first
}

// Outage is a time in which the bus did not run.
type Outage struct {
	_    struct{} `cbor:",toarray"`
	From Time     `json:"from_us"`
	To   Time     `json:"to_us"`
	// GraceUntil is the earliest that a deadline which fell within the outage takes effect.
	GraceUntil Time `json:"grace_until_us"`
}

// outageUntil returns the outage that is still open at a time, if there is one.
func (u Uptime) outageUntil(now Time) (outage Outage, open bool) {
	return Outage{From: u.Seen, To: now, GraceUntil: now.Add(min(now.Sub(u.Seen), longestGrace))}, u.Seen != 0 && now > u.Due
}

// Running returns the record with a note that the bus runs now, and will say so again within a time.
func (u Uptime) Running(now Time, within time.Duration) Uptime {
	if outage, open := u.outageUntil(now); open {
		u.add(outage)
	}
	u.Seen, u.Due = now, now.Add(within)
	return u
}

// Restarted returns the record of a bus that has just come up. Every claw must connect again, so the grace is the longest.
func (u Uptime) Restarted(now Time, within time.Duration) Uptime {
	if u.Seen != 0 && u.Seen < now {
		u.add(Outage{From: u.Seen, To: now, GraceUntil: now.Add(longestGrace)})
	}
	u.Seen, u.Due = now, now.Add(within)
	return u
}

// add merges the two oldest outages when there are too many. That brings no deadline forward which is still to come.
func (u *Uptime) add(outage Outage) {
	u.Outages = append(slices.Clone(u.Outages), outage)
	if len(u.Outages) > mostOutages {
		first := u.Outages[0]
		u.Outages = u.Outages[1:]
		u.Outages[0].From -= first.To - first.From
	}
}

// Clock is the time, and when the bus did not run.
type Clock struct {
	Now    Time
	Uptime Uptime
}

// After returns when the bus will have run for a length of time since a start.
// Every lease, time to live and silence is measured this way, so an outage costs none of them anything.
func (c Clock) After(start Time, length time.Duration) Time {
	deadline := start.Add(length)
	for _, outage := range c.Uptime.Outages {
		deadline = outage.postpone(start, deadline)
	}
	if outage, open := c.Uptime.outageUntil(c.Now); open {
		deadline = outage.postpone(start, deadline)
	}
	return deadline
}

func (o Outage) postpone(start, deadline Time) Time {
	if o.To <= start || deadline <= o.From {
		return deadline
	}
	later := deadline + o.To - max(o.From, start)
	if deadline <= o.To {
		return max(later, o.GraceUntil)
	}
	return later
}

// InGrace reports whether the bus is down or has only just come back, so that claws may not have found it yet.
func (c Clock) InGrace() bool {
	_, open := c.Uptime.outageUntil(c.Now)
	return open || slices.ContainsFunc(c.Uptime.Outages, func(o Outage) bool { return c.Now < o.GraceUntil })
}

// Passed reports whether a deadline is set and has come.
func (c Clock) Passed(deadline Time) bool { return deadline != 0 && deadline <= c.Now }
