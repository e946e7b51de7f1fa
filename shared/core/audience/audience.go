// Package audience indexes subscribed sockets by their interests, so that an
// event costs nothing for those that do not care. It knows no transport.
package audience

import (
	"maps"
	"slices"
	"sync"

	"factbus/shared/core/glob"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Subscriber is a socket with a filter. It is not changed once added.
type Subscriber struct {
	Socket string       `cbor:"1,keyasint"`
	Claw   string       `cbor:"2,keyasint"`
	Key    string       `cbor:"3,keyasint,omitempty"` // the id of the key that opened it
	Filter rules.Filter `cbor:"4,keyasint"`
	Since  rules.Time   `cbor:"5,keyasint"`
	// Worker says that tasks are assigned to it. It hears of no other task.
	Worker bool `cbor:"6,keyasint,omitempty"`
	// OmitZero says that its events may leave out fields that are zero.
	OmitZero bool   `cbor:"7,keyasint,omitempty"`
	Space    string `cbor:"8,keyasint,omitempty"`
	// Until is when its key expires, or zero.
	Until rules.Time `cbor:"9,keyasint,omitempty"`
}

// A term is something that subscribers are found by.
type term struct {
	field    field
	word     string
	ofWorker bool
}

type field uint8

const (
	claw field = iota
	capability
	domain
	typePrefix // observers have the empty one
)

// Audience is the subscribers of one space. It is safe for concurrent use, and its zero value is empty.
type Audience struct {
	mu       sync.RWMutex
	bySocket map[string]*Subscriber
	byTerm   map[term]map[*Subscriber]struct{}
	prefixes prefixLengths
	workers  int
}

// Add subscribes a socket, or replaces its filter.
func (a *Audience) Add(s *Subscriber) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.bySocket == nil {
		a.bySocket, a.byTerm = map[string]*Subscriber{}, map[term]map[*Subscriber]struct{}{}
	}
	a.remove(s.Socket)
	if a.bySocket[s.Socket] = s; s.Worker {
		a.workers++
	}
	for _, t := range s.terms() {
		if a.byTerm[t] == nil {
			a.byTerm[t] = map[*Subscriber]struct{}{}
			a.prefixes.note(t)
		}
		a.byTerm[t][s] = struct{}{}
	}
}

// Remove forgets a socket.
func (a *Audience) Remove(socket string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.remove(socket)
}

func (a *Audience) remove(socket string) {
	s := a.bySocket[socket]
	if s == nil {
		return
	}
	if delete(a.bySocket, socket); s.Worker {
		a.workers--
	}
	for _, t := range s.terms() {
		if delete(a.byTerm[t], s); len(a.byTerm[t]) == 0 {
			delete(a.byTerm, t)
		}
	}
}

// terms leaves a watcher out of every interest, so that nothing which looks for workers finds it.
func (s *Subscriber) terms() []term {
	own := term{field: claw, word: s.Claw}
	if s.Claw == protocol.Watcher {
		return []term{own}
	}
	return append(interestTerms(&s.Filter, s.Worker), own)
}

func interestTerms(f *rules.Filter, ofWorker bool) []term {
	terms := wordTerms(nil, f.CapabilityOffer, f.DomainInterests, ofWorker)
	for _, pattern := range f.TypePatterns {
		terms = append(terms, term{typePrefix, glob.Prefix(pattern), ofWorker})
	}
	if f.IsObserver() {
		terms = append(terms, term{typePrefix, "", ofWorker})
	}
	return terms
}

// prefixLengths has each length that a type's prefix has had in some term, so that the others need not be looked up.
type prefixLengths []int

func (p *prefixLengths) note(t term) {
	if t.field == typePrefix && !slices.Contains(*p, len(t.word)) {
		*p = append(*p, len(t.word))
	}
}

// appendTerms adds those by which a filter may be interested in a queue.
func (p prefixLengths) appendTerms(terms []term, q rules.Queue, ofWorker bool) []term {
	terms = wordTerms(terms, q.Capabilities, q.Tags, ofWorker)
	for _, length := range p {
		if length <= len(q.Type) {
			terms = append(terms, term{typePrefix, q.Type[:length], ofWorker})
		}
	}
	return terms
}

func wordTerms(terms []term, capabilities, domains []string, ofWorker bool) []term {
	for _, word := range capabilities {
		terms = append(terms, term{capability, word, ofWorker})
	}
	for _, word := range domains {
		terms = append(terms, term{domain, word, ofWorker})
	}
	return terms
}

// Near returns each subscriber that is no worker and whose filter might admit the queue, and all those of the claws named.
func (a *Audience) Near(queue rules.Queue, claws ...string) []*Subscriber {
	a.mu.RLock()
	defer a.mu.RUnlock()
	terms := a.prefixes.appendTerms(make([]term, 0, 8), queue, false)
	for _, id := range claws {
		terms = append(terms, term{field: claw, word: id})
	}
	return a.find(terms...)
}

// Workers returns each worker whose filter might admit the queue.
func (a *Audience) Workers(queue rules.Queue) []*Subscriber {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.find(a.prefixes.appendTerms(nil, queue, true)...)
}

// HasWorkers reports whether any subscriber is a worker.
func (a *Audience) HasWorkers() bool {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.workers > 0
}

// Of returns a claw's subscribers.
func (a *Audience) Of(id string) []*Subscriber {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.find(term{field: claw, word: id})
}

func (a *Audience) find(terms ...term) (found []*Subscriber) {
	var earlier []map[*Subscriber]struct{}
	for _, t := range terms {
		set := a.byTerm[t]
		for s := range set {
			if !slices.ContainsFunc(earlier, func(other map[*Subscriber]struct{}) bool { _, seen := other[s]; return seen }) {
				found = append(found, s)
			}
		}
		if set != nil {
			earlier = append(earlier, set)
		}
	}
	return found
}

// All returns every subscriber.
func (a *Audience) All() []*Subscriber {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return slices.Collect(maps.Values(a.bySocket))
}

// Len is the number of subscribers.
func (a *Audience) Len() int {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return len(a.bySocket)
}
