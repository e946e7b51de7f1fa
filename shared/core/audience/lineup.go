package audience

import (
	"container/list"
	"sync"
	"sync/atomic"

	"factbus/shared/core/rules"
)

// Lineup is the workers that had room when last seen, the one idle longest first. Finding one costs the same however many there are.
//
// It is only a hint: the claim itself checks the worker's slots. So it may hold a worker that is full, but must not lack one that has room.
// It is safe for concurrent use, and its zero value is empty.
type Lineup struct {
	mu       sync.Mutex
	byClaw   map[string]*Idle
	byTerm   map[term]*list.List
	prefixes prefixLengths
	now      Ticket
	misses   atomic.Uint64
}

// Idle is a worker in a lineup.
type Idle struct {
	Claw   string
	Filter *rules.Filter
	// OnlyLends says that it has room only for a subtask, in the place of a parent that waits.
	OnlyLends bool

	since, added Ticket
	places       map[term]*list.Element
}

// Ticket is a moment in a lineup's life.
type Ticket uint64

// Add puts a worker at the back, unless it is in the lineup already.
func (l *Lineup) Add(worker Idle) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.now++
	if known := l.byClaw[worker.Claw]; known != nil {
		known.added, known.OnlyLends = l.now, worker.OnlyLends
		return
	}
	if l.byClaw == nil {
		l.byClaw, l.byTerm = map[string]*Idle{}, map[term]*list.List{}
	}
	worker.since, worker.added, worker.places = l.now, l.now, map[term]*list.Element{}
	l.byClaw[worker.Claw] = &worker
	for _, t := range interestTerms(worker.Filter, true) {
		if l.byTerm[t] == nil {
			l.byTerm[t] = list.New()
			l.prefixes.note(t)
		}
		if worker.places[t] == nil {
			worker.places[t] = l.byTerm[t].PushBack(&worker)
		}
	}
}

// Misses counts the times that Next has found nobody.
func (l *Lineup) Misses() uint64 { return l.misses.Load() }

// Next returns the first worker that may be interested in a queue and is accepted, and sends it to the back. claw is "" if there is none.
func (l *Lineup) Next(q rules.Queue, accept func(*Idle) bool) (claw string, at Ticket) {
	l.mu.Lock()
	defer l.mu.Unlock()

	var first *Idle
	for _, t := range l.prefixes.appendTerms(make([]term, 0, 8), q, true) {
		if l.byTerm[t] == nil {
			continue
		}
		for place := l.byTerm[t].Front(); place != nil; place = place.Next() {
			if worker := place.Value.(*Idle); accept(worker) {
				if first == nil || worker.since < first.since {
					first = worker
				}
				break
			}
		}
	}
	if first == nil {
		l.misses.Add(1)
		return "", 0
	}
	l.now++
	first.since = l.now
	for t, place := range first.places {
		l.byTerm[t].MoveToBack(place)
	}
	return first.Claw, l.now
}

// Full notes that a worker was found to have no room, unless it has been added since the ticket.
func (l *Lineup) Full(claw string, at Ticket, stillLends bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch worker := l.byClaw[claw]; {
	case worker == nil || worker.added > at:
	case stillLends:
		worker.OnlyLends = true
	default:
		l.remove(worker)
	}
}

// Remove takes a worker out.
func (l *Lineup) Remove(claw string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if worker := l.byClaw[claw]; worker != nil {
		l.remove(worker)
	}
}

func (l *Lineup) remove(worker *Idle) {
	delete(l.byClaw, worker.Claw)
	for t, place := range worker.places {
		if l.byTerm[t].Remove(place); l.byTerm[t].Len() == 0 {
			delete(l.byTerm, t)
		}
	}
}
