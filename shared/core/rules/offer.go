package rules

import (
	"cmp"
	"slices"
	"time"

	"factbus/shared/core/plugin"
	"factbus/shared/protocol"
)

const (
	reofferEvery    = 60 * time.Second
	mostOffers      = 8
	offerTimeout    = 60 * time.Second
	firstPassOver   = 2 * time.Minute
	longestPassOver = 30 * time.Minute
)

// OfferRound counts the intervals for which a slot has been free. Each round
// moves on to other tasks, so no cursor needs to be stored.
func OfferRound(freeSince, now Time) int {
	return int(max(0, now.Sub(freeSince)) / reofferEvery)
}

// Room is how many tasks the claw may be offered now.
func (s *Slots) Room(claw *Claw, clock Clock) int {
	return max(0, min(s.Places(claw, clock)-s.Busy(), mostOffers)-s.Offers.Len())
}

// Reoffers picks a round's tasks from those waiting, which come most urgent first.
func Reoffers[T any](waiting []T, round, room int) []T {
	picked := make([]T, min(room, len(waiting)))
	for i := range picked {
		picked[i] = waiting[(round*room+i)%len(waiting)]
	}
	return picked
}

// PacesClaw reports whether a socket of the claw, with this filter, is offered tasks in its turn.
func (p Policy) PacesClaw(claw string, f *Filter) bool {
	return (p.Paced || f.Narrow || plugin.Owns(claw)) && !f.IsObserver()
}

// Paces reports whether such a socket hears of a queue's fact only when it is offered to its claw.
// By default a task that starts no run is not kept from the plugin, whose agent may still sense it.
func (p Policy) Paces(claw string, f *Filter, q Queue) bool {
	return q.IsTask() && p.PacesClaw(claw, f) && (p.Paced || f.Narrow || f.MayWake(claw, q))
}

// Candidate is a claw with a socket whose filter matches a task.
type Candidate struct {
	Claw   *Claw
	Slots  *Slots
	Filter *Filter
}

func (c Candidate) isAwake(clock Clock) bool {
	return c.Slots.PassedOverUntil <= clock.Now && c.Claw.CanWork(clock)
}

// Offer gives a waiting task that nobody is offered to the best candidate that has room, and reports whether there was one.
// A claw that is passed over for missing offers is asked only if all are, and one that failed the task only if no other is awake.
func (f Fact) Offer(candidates []Candidate, clock Clock) bool {
	awake := func(c Candidate) bool { return c.isAwake(clock) }
	someAwake := slices.ContainsFunc(candidates, awake)
	all := candidates
	candidates = slices.DeleteFunc(slices.Clone(all), func(c Candidate) bool {
		isBetter := func(other Candidate) bool {
			return f.Prefers(other.Claw.ID, c.Claw.ID) && awake(other) && other.Slots.Rest == nil
		}
		return c.Slots.Room(c.Claw, clock) == 0 || someAwake && !awake(c) || f.HasFailed(c.Claw.ID) && slices.ContainsFunc(all, isBetter)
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

// AdmitsOffer reports whether a limit would still let a task start if the tasks that are on offer were claimed first.
// Nobody knows when that will be, so a rate allows one offer at a time.
func (l *Limit) AdmitsOffer(task *Head, onOffer []*Head, now Time, waits Waits) bool {
	ifClaimed := *l
	ifClaimed.Running.Marks, ifClaimed.ByGroup = slices.Clone(l.Running.Marks), map[string]*Holdings{}
	if group := l.ByGroup[groupKey(task)]; group != nil {
		ifClaimed.ByGroup[groupKey(task)] = &Holdings{Held: group.Held, Marks: slices.Clone(group.Marks)}
	}
	for _, other := range onOffer {
		if !slices.Contains(other.Needs, l.Capability) {
			continue
		}
		if l.Rate > 0 {
			return false
		}
		claimed := *other
		claimed.State = protocol.Claimed
		ifClaimed.Follow(&claimed)
	}
	return ifClaimed.Stops(task, now, now, waits) == nil
}

// Withdraw takes back an offer that was not claimed in time, and returns the claw that missed it, or "".
func (h *Head) Withdraw(clock Clock) (claw string) {
	if h.OfferedTo == "" || !clock.Passed(h.Until) {
		return ""
	}
	claw, h.OfferedTo, h.Until = h.OfferedTo, "", 0
	return claw
}

// Miss has the claw passed over, for longer each time until it claims again.
func (s *Slots) Miss(now Time) {
	s.PassedOverUntil = now.Add(min(firstPassOver<<min(s.Missed, 8), longestPassOver))
	s.Missed++
}
