package rules

import (
	"cmp"
	"slices"
	"time"
)

const (
	reofferEvery = 60 * time.Second
	mostOffers   = 8 // at once to one claw, since each wakes a model
	offerTimeout = 60 * time.Second
	firstRest    = 2 * time.Minute
	longestRest  = 30 * time.Minute
)

// OfferRound counts the intervals for which a slot has been free. Each round
// moves on to other tasks, so no cursor needs to be stored.
func OfferRound(freeSince, now Time) int { return int(max(0, now.Sub(freeSince)) / reofferEvery) }

// Room is how many tasks the claw may be offered now.
func (s *Slots) Room(claw *Claw, clock Clock) int {
	if !claw.CanWork(clock) {
		return 0
	}
	return max(0, min(s.Free(claw), mostOffers)-s.Offers.Len())
}

// Reoffers picks a round's tasks from those waiting, which come most urgent first.
func Reoffers[T any](waiting []T, round, room int) []T {
	picked := make([]T, min(room, len(waiting)))
	for i := range picked {
		picked[i] = waiting[(round*room+i)%len(waiting)]
	}
	return picked
}

// Paces reports whether the filter hears of a fact only when it is offered to its claw.
func (p Policy) Paces(f *Filter, isTask bool) bool { return p.Paced && isTask && !f.IsObserver() }

// Candidate is a claw with a socket whose filter matches a task.
type Candidate struct {
	Claw   *Claw
	Slots  *Slots
	Filter *Filter
}

// Offer gives a waiting task that nobody is offered to the best candidate that has room, and reports whether there was one.
// A claw that rests after missing offers is asked only if all do.
func (f Fact) Offer(candidates []Candidate, clock Clock) bool {
	awake := func(c Candidate) bool { return c.Slots.RestUntil <= clock.Now && c.Claw.CanWork(clock) }
	someAwake := slices.ContainsFunc(candidates, awake)
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool {
		return c.Slots.Room(c.Claw, clock) == 0 || someAwake && !awake(c)
	})
	if len(candidates) == 0 {
		return false
	}
	score := func(c Candidate) float64 {
		return float64(c.Filter.interest(f.Queue())) * c.Claw.Reliability(clock.Now)
	}
	best := slices.MinFunc(candidates, func(a, b Candidate) int {
		turn := cmp.Compare(a.Slots.OfferedAt, b.Slots.OfferedAt)
		if !someAwake { // the best has had its chance, so they all take turns
			return turn
		}
		return cmp.Or(cmp.Compare(score(b), score(a)), turn)
	})
	f.OfferedTo, f.Until = best.Claw.ID, clock.Now.Add(min(offerTimeout, f.life()/4))
	return true
}

// Withdraw takes back an offer that was not claimed in time, and returns the claw that missed it, or "".
func (h *Head) Withdraw(clock Clock) (claw string) {
	if h.OfferedTo == "" || !clock.Passed(h.Until) {
		return ""
	}
	claw, h.OfferedTo, h.Until = h.OfferedTo, "", 0
	return claw
}

// Miss makes the claw rest from offers, for longer each time until it claims again.
func (s *Slots) Miss(now Time) {
	s.RestUntil = now.Add(min(firstRest<<min(s.Missed, 8), longestRest))
	s.Missed++
}
