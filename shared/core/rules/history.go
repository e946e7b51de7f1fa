package rules

import (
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
	if err := firstFault(checkRange("step_seconds", seconds, 1, day), checkRange("steps", count, 1, mostSteps)); err != nil {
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

// A Sample is some heads that stand for a number of facts.
type Sample struct {
	Heads []*Head
	Of    int
}

// tasks estimates how many of the facts are tasks in one of the states.
func (s Sample) tasks(states ...protocol.State) int {
	count := 0
	for _, h := range s.Heads {
		if h.IsTask() && slices.Contains(states, h.State) {
			count++
		}
	}
	return int(math.Round(float64(count*s.Of) / float64(max(len(s.Heads), 1))))
}

// Point sums up a step by the facts that were accepted in it, and those that ended in it.
func (s Steps) Point(step int, accepted, ended Sample) protocol.Point {
	point := protocol.Point{
		Start:     s.Start(step).Seconds(),
		Published: accepted.tasks(protocol.States...), Resolved: ended.tasks(protocol.Resolved), DeadLetters: ended.tasks(protocol.Dead),
	}
	var waits []Time
	for _, h := range ended.Heads {
		if h.IsTask() && h.ClaimedAt != 0 {
			waits = append(waits, h.Waited)
		}
	}
	if slices.Sort(waits); len(waits) > 0 {
		point.MedianWait, point.LongestWait = new(waits[len(waits)/2].Seconds()), new(waits[len(waits)-1].Seconds())
	}
	return point
}
