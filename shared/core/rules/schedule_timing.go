package rules

import (
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"factbus/shared/protocol"
)

// A timetable gives a schedule's firings.
type timetable interface {
	// after returns the firing that follows one, or zero if none does.
	after(firing Time) Time
	// catchUp returns the first firing that is later than now, and counts those from due until then.
	catchUp(due, now Time) (next Time, passed int)
}

// parseTiming needs the zone database, so a program that calls it imports time/tzdata.
func parseTiming(t protocol.Timing) (timetable, error) {
	switch {
	case (t.Cron == "") == (t.EverySeconds == 0):
		return nil, invalid("a schedule takes either cron or every_seconds")
	case t.Cron == "" && t.Zone != "":
		return nil, invalid("a time zone goes only with a cron expression")
	case t.Cron == "":
		return interval(Duration(t.EverySeconds)), checkAtLeast("every_seconds", &t.EverySeconds, 1)
	}
	if err := firstFault(checkLength("cron", t.Cron, protocol.MaxNameBytes), checkWord("time_zone", t.Zone)); err != nil {
		return nil, err
	}
	zone, err := time.LoadLocation(t.Zone)
	if err != nil || zone == time.Local { // the bus's own zone would change with its machine
		return nil, invalid("there is no time zone %q; name one such as Europe/Berlin, America/New_York or UTC", t.Zone)
	}
	if strings.Contains(t.Cron, "=") || strings.Contains(t.Cron, "@every") { // the parser's own extensions
		return nil, invalid("the cron expression %q holds a zone or an interval; give that apart from it", t.Cron)
	}
	spec, err := cron.ParseStandard(strings.TrimSpace(t.Cron))
	if err != nil {
		return nil, invalid(`the cron expression %q is wrong: %v. It takes a minute, hour, day, month and weekday (0 to 6, from Sunday), such as "30 2 * * mon-fri"`, t.Cron, err)
	}
	return calendar{spec.(*cron.SpecSchedule), zone}, nil
}

type interval time.Duration

func (i interval) after(firing Time) Time { return firing.Add(time.Duration(i)) }

func (i interval) catchUp(due, now Time) (Time, int) {
	passed := now.Sub(due)/time.Duration(i) + 1
	return due.Add(passed * time.Duration(i)), int(passed)
}

// A calendar is a cron expression in a zone. When the clocks change, one that fires in every hour keeps its pace.
// Any other fires once in an hour that comes twice, and at the change for an hour that is left out.
type calendar struct {
	spec *cron.SpecSchedule
	zone *time.Location
}

func (c calendar) after(firing Time) Time {
	const everyHour = 1<<24 - 1
	from := time.UnixMicro(int64(firing)).In(c.zone)
	if c.spec.Hour&everyHour == everyHour {
		if next := c.spec.Next(from); !next.IsZero() {
			return At(next)
		}
		return 0
	}
	// A reading of the zone's clocks is written as a time in UTC, where each comes exactly once.
	for reading := c.spec.Next(from.UTC().Add(c.offset(from))); !reading.IsZero(); reading = c.spec.Next(reading) {
		if next := c.firstReaches(reading); next.After(from) {
			return At(next)
		}
	}
	return 0
}

// firstReaches returns when the zone's clocks first show a reading, or jump past it.
func (c calendar) firstReaches(reading time.Time) time.Time {
	earlier, later := c.offset(reading.AddDate(0, 0, -1)), c.offset(reading.AddDate(0, 0, 1))
	for _, offset := range []time.Duration{earlier, later} {
		if at := reading.Add(-offset); c.offset(at) == offset {
			return at
		}
	}
	jump, _ := reading.Add(-earlier).In(c.zone).ZoneBounds()
	return jump
}

func (c calendar) offset(at time.Time) time.Duration {
	_, seconds := at.In(c.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// catchUp stops counting at a thousand, so that a long outage does not make a slow start.
func (c calendar) catchUp(due, now Time) (_ Time, passed int) {
	for ; due != 0 && due <= now && passed < 1000; due = c.after(due) {
		passed++
	}
	return c.after(now), passed
}
