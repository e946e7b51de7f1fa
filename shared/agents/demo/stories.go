package demo

import (
	"context"
	"errors"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func codeReview(s *stage) {
	const needed, completed = "code.review.needed", "code.review.completed"
	author := s.join("author", protocol.Filter{DomainInterests: []string{"none"}})
	canReview := protocol.Filter{CapabilityOffer: []string{"review"}}
	reviewers := []*actor{s.join("reviewer-1", canReview), s.join("reviewer-2", canReview)}

	id := s.publish(author, protocol.Draft{
		Type: needed, Kind: protocol.Request, NeedCapabilities: []string{"review"}, Payload: protocol.JSON(`{"pr":42,"file":"auth.py"}`),
	})
	for _, reviewer := range reviewers {
		s.say(reviewer, "hears %s", s.hear(reviewer, protocol.FactAvailable, needed).Type)
	}
	winner := step(s, func() (*actor, error) { return s.race(id, reviewers) })
	step(s, func() (protocol.Receipt, error) {
		return winner.Resolve(s.ctx, id, protocol.Draft{Type: completed, Payload: protocol.JSON(`{"approved":true}`)})
	})
	s.say(winner, "resolves it with a result")
	result := s.hear(author, protocol.FactAvailable, completed)
	s.say(author, "hears %s %s", result.Type, result.Payload)
}

// race has the rivals claim at once, and returns the one that won.
func (s *stage) race(id string, rivals []*actor) (*actor, error) {
	outcomes := make([]chan error, len(rivals))
	for i, rival := range rivals {
		outcomes[i] = make(chan error, 1)
		go func() {
			_, err := rival.Claim(s.ctx, id, 0)
			outcomes[i] <- err
		}()
	}
	var winners []*actor
	for i, rival := range rivals {
		switch err := <-outcomes[i]; {
		case err == nil:
			winners = append(winners, rival)
			s.say(rival, "claims it, and wins")
		case refusal.CodeOf(err) == refusal.Taken:
			s.say(rival, "claims it, and is told: %v", err)
		default:
			return nil, err
		}
	}
	if len(winners) != 1 {
		return nil, errors.New("the claim did not have exactly one winner")
	}
	return winners[0], nil
}

func incident(s *stage) {
	const alarm, cause = "incident.latency.high", "incident.cause.found"
	incidents := protocol.Filter{TypePatterns: []string{"incident.*"}}
	monitor, analyst := s.join("monitor", incidents), s.join("analyst", incidents)
	listeners := []*actor{analyst, s.join("on-call", incidents), s.join("status-page", incidents)}

	id := s.publish(monitor, protocol.Draft{Type: alarm, Mode: protocol.Broadcast, Priority: new(0), Payload: protocol.JSON(`{"service":"checkout","p99_ms":2400}`)})
	for _, listener := range listeners {
		s.say(listener, "hears %s", s.hear(listener, protocol.FactAvailable, alarm).Type)
	}
	s.publish(analyst, protocol.Draft{Type: cause, Mode: protocol.Broadcast, ParentID: id, Payload: protocol.JSON(`{"cause":"a missing index on orders"}`)})
	found := s.hear(monitor, protocol.FactAvailable, cause)
	s.say(monitor, "hears %s, at depth %d under its alarm", found.Type, found.CausationDepth)
	step(s, func() (protocol.Receipt, error) { return analyst.Resolve(s.ctx, id) })
	s.say(analyst, "resolves the incident")
	s.say(monitor, "hears that the incident is %s", s.hear(monitor, protocol.FactResolved, alarm).State)
}

func diagnosis(s *stage) {
	const claim = "diagnosis.root_cause"
	diagnoses := protocol.Filter{TypePatterns: []string{"diagnosis.*"}}
	analyst := s.join("analyst", diagnoses)
	dba, sre, sceptic := s.join("dba", diagnoses), s.join("sre", diagnoses), s.join("sceptic", diagnoses)

	id := s.publish(analyst, protocol.Draft{
		Type: claim, Kind: protocol.Assertion, Mode: protocol.Broadcast, Confidence: new(0.7), Payload: protocol.JSON(`{"cause":"the connection pool is too small"}`),
	})
	s.say(dba, "hears it as %s", s.hear(dba, protocol.FactAvailable, claim).Trust)
	vote := func(voter *actor, verb string, cast func(context.Context, string) (protocol.Receipt, error)) {
		step(s, func() (protocol.Receipt, error) { return cast(s.ctx, id) })
		s.say(voter, "%s it", verb)
		s.say(analyst, "hears that it is now: %s", s.hear(analyst, protocol.FactTrustChanged, claim).Trust)
	}
	vote(dba, "corroborates", dba.Corroborate)
	vote(sre, "corroborates", sre.Corroborate)
	vote(sceptic, "contradicts", sceptic.Contradict)
}
