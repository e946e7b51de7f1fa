package rules

import (
	"cmp"
	"slices"

	"factbus/shared/core/glob"
	"factbus/shared/protocol"
)

// Stops names what keeps the fact from matching the filter, or returns "" if it matches.
// A want of interest comes first, since no gate matters to a claw that does other work.
func (f *Filter) Stops(fact Fact, now Time) protocol.Obstacle {
	return cmp.Or(f.stopsQueue(fact.Queue()), f.stopsHead(fact.Head, now), f.stopsBody(fact.Body))
}

func (f *Filter) stopsQueue(t Queue) protocol.Obstacle {
	if !f.IsObserver() && f.interest(t) == 0 {
		return protocol.NoInterest
	}
	return f.stopsKind(t)
}

func (f *Filter) stopsKind(t Queue) protocol.Obstacle {
	switch {
	case !slices.Contains(f.Modes, t.Mode):
		return protocol.ModeGate
	case len(f.Kinds) > 0 && !slices.Contains(f.Kinds, t.Kind):
		return protocol.KindGate
	}
	return ""
}

func (f *Filter) stopsHead(h *Head, now Time) protocol.Obstacle {
	inRange := func(priority int) bool { return f.PriorityRange[0] <= priority && priority <= f.PriorityRange[1] }
	switch {
	case !inRange(h.Priority) && !inRange(h.EffectivePriority(now)):
		return protocol.PriorityGate
	case Rank(h.Trust) < *f.MinRank:
		return protocol.RankGate
	case h.SupersededBy != "" && !f.AdmitsSuperseded():
		return protocol.SupersededGate
	}
	return ""
}

func (f *Filter) stopsBody(b *Body) protocol.Obstacle {
	switch {
	case !b.confident(f.MinConfidence):
		return protocol.ConfidenceGate
	case len(f.SubjectKeyPatterns) > 0 && b.SubjectKey != "" && !glob.MatchAny(f.SubjectKeyPatterns, b.SubjectKey):
		return protocol.SubjectGate
	}
	return ""
}
