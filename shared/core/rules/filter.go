package rules

import (
	"slices"

	"factbus/shared/core/glob"
	"factbus/shared/protocol"
)

// Filter is a valid protocol.Filter with its defaults filled in.
type Filter protocol.Filter

// CheckNewFilter is CheckFilter for one that a key brings. It also bounds what matching may cost, since every publish pays that.
func CheckNewFilter(f protocol.Filter, key *Key) (Filter, error) {
	f, keyErr := key.narrowFilter(f)
	filter, err := CheckFilter(f)
	return filter, firstFault(keyErr, err, checkGlobs("fact_type_patterns", f.TypePatterns), checkGlobs("subject_key_patterns", f.SubjectKeyPatterns))
}

func checkGlobs(field string, patterns []string) error {
	wild := 0
	for _, pattern := range patterns {
		wild += len(pattern) - len(glob.Prefix(pattern))
	}
	if wild > protocol.MaxGlobBytes {
		return invalid("%s has %d bytes from each pattern's first wildcard on; the limit is %d in all", field, wild, protocol.MaxGlobBytes)
	}
	return nil
}

// CheckFilter validates a filter.
func CheckFilter(f protocol.Filter) (Filter, error) {
	if len(f.PriorityRange) == 0 {
		f.PriorityRange = []int{0, lowestPriority}
	}
	if len(f.Modes) == 0 {
		f.Modes = protocol.Modes
	}
	f.MinRank = new(orDefault(f.MinRank, lowestRank))
	f.ExcludeSuperseded = new(orDefault(f.ExcludeSuperseded, true))
	if r := f.PriorityRange; len(r) != 2 || r[0] < 0 || r[0] > r[1] || r[1] > lowestPriority {
		return Filter{}, invalid("priority_range must be [low, high] with 0 <= low <= high <= %d", lowestPriority)
	}
	return Filter(f), firstFault(
		checkWords("capability_offer", f.CapabilityOffer),
		checkWords("domain_interests", f.DomainInterests),
		checkWords("fact_type_patterns", f.TypePatterns),
		checkChoice("modes", protocol.Modes, f.Modes...),
		checkChoice("semantic_kinds", protocol.Kinds, f.Kinds...),
		checkRange("min_epistemic_rank", f.MinRank, lowestRank, Rank(protocol.Consensus)),
		checkRange("min_confidence", &f.MinConfidence, 0, 1),
		checkWords("subject_key_patterns", f.SubjectKeyPatterns),
	)
}

// IsObserver reports whether no interest is set, so that all facts are of interest.
func (f *Filter) IsObserver() bool { return !(*protocol.Filter)(f).HasInterest() }

// interest scores how well the queue fits the interests. Paced dispatch prefers the highest.
func (f *Filter) interest(t Queue) int {
	score := 10 * shared(f.CapabilityOffer, t.Capabilities)
	switch {
	case f.Narrow && !t.IsTask():
		return 0
	case f.Narrow, t.Narrow:
		return score
	}
	score += 5 * shared(f.DomainInterests, t.Tags)
	if glob.MatchAny(f.TypePatterns, t.Type) {
		score += 3
	}
	return score
}

func shared(ours, theirs []string) (count int) {
	for i, word := range ours {
		if slices.Contains(theirs, word) && slices.Index(ours, word) == i {
			count++
		}
	}
	return count
}

// AdmitsSuperseded reports whether a superseded fact can match.
func (f *Filter) AdmitsSuperseded() bool { return !*f.ExcludeSuperseded && *f.MinRank == lowestRank }

// AdmitsWaiting reports whether a head is of a published fact that may match. It spares reading the body of one that cannot.
func (f *Filter) AdmitsWaiting(h *Head, now Time) bool {
	return h.State == protocol.Published && f.stopsHead(h, now) == ""
}

// Matches reports whether the fact passes every gate and at least one interest.
func (f *Filter) Matches(fact Fact, now Time) bool { return f.Stops(fact, now) == "" }

func (b *Body) confident(least float64) bool { return orDefault(b.EffectiveConfidence(), 1) >= least }
