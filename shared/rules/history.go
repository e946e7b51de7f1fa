package rules

import (
	"cmp"
	"math"
	"slices"
	"time"

	"factbus/shared/protocol"
)

// Steps cuts the time up to now into equal steps. They start at multiples of their length, so two answers can be joined.
type Steps struct {
	First  Time
	Length time.Duration
	Count  int
}

// CheckSteps validates the span of a history.
func CheckSteps(seconds, count *int, now Time) (Steps, error) {
	const day, mostSteps = 86_400, 240
	if err := cmp.Or(checkRange("step_seconds", seconds, 1, day), checkRange("steps", count, 1, mostSteps)); err != nil {
		return Steps{}, err
	}
	s := Steps{Length: time.Duration(orDefault(seconds, 60)) * time.Second, Count: orDefault(count, 60)}
	length := Time(s.Length.Microseconds())
	s.First = (now/length - Time(s.Count-1)) * length
	return s, nil
}

// Start is when a step begins.
func (s Steps) Start(step int) Time { return s.First.Add(time.Duration(step) * s.Length) }

// Of is the step that holds a time.
func (s Steps) Of(t Time) int { return int(t.Sub(s.First) / s.Length) }

// Point sums up a step in which some facts were published and others ended. sample stands for those that ended.
func (s Steps) Point(step, published, ended int, sample []*Head) protocol.Point {
	point := protocol.Point{Start: s.Start(step).Seconds(), Published: published}
	var waits []Time
	for _, h := range sample {
		if h.State == protocol.Resolved {
			point.Resolved++
		} else if h.IsDeadLetter() {
			point.DeadLetters++
		}
		if h.ClaimedAt != 0 {
			waits = append(waits, h.Waited)
		}
	}
	scaled := func(count int) int { return int(math.Round(float64(count*ended) / float64(max(len(sample), 1)))) }
	point.Resolved, point.DeadLetters = scaled(point.Resolved), scaled(point.DeadLetters)
	if slices.Sort(waits); len(waits) > 0 {
		point.MedianWait, point.LongestWait = new(waits[len(waits)/2].Seconds()), new(waits[len(waits)-1].Seconds())
	}
	return point
}
