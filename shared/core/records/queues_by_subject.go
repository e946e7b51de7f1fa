package records

import (
	"context"
	"slices"
	"strings"

	"factbus/shared/core/glob"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// fewOfASubject is how many entries are worth reading by their subject, and sorting by urgency.
const fewOfASubject = 512

// subjectView shows of each queue only the facts whose subject fits some patterns, so that a claim does not read the others.
type subjectView struct {
	store.Store
	patterns   []string
	partitions []string // whose facts have subjects
}

func narrowedBySubject(s store.Store, filter *rules.Filter, queues []ListedQueue) store.Store {
	if len(filter.SubjectKeyPatterns) == 0 {
		return s
	}
	view := subjectView{Store: s, patterns: filter.SubjectKeyPatterns}
	for _, q := range queues {
		if q.HasSubject {
			view.partitions = append(view.partitions, queuePartition(q.ID, false), queuePartition(q.ID, true))
		}
	}
	return view
}

func (v subjectView) Scan(ctx context.Context, r store.Range, limit int) ([]store.Hit, error) {
	if !slices.Contains(v.partitions, r.Partition) {
		return v.Store.Scan(ctx, r, limit)
	}
	hits, few, err := v.bySubject(ctx, r)
	if !few && err == nil {
		hits, err = v.byUrgency(ctx, r, limit)
	}
	return hits[:min(limit, len(hits))], err
}

func (v subjectView) fits(subject string) bool { return glob.MatchAny(v.patterns, subject) }

// bySubject finds all that fit, if they are few.
func (v subjectView) bySubject(ctx context.Context, r store.Range) (found []store.Hit, few bool, _ error) {
	var ranges []store.Range
	for _, pattern := range v.patterns {
		prefix := glob.Prefix(pattern)
		if prefix == pattern {
			prefix += "\t"
		}
		ranges = append(ranges, startingWith(Family(bySubject(r.Partition)), prefix))
	}
	read := 0
	for hits, err := range store.Walk(ctx, v.Store, PageSize, ranges...) {
		if read += len(hits); err != nil || read > fewOfASubject {
			return nil, false, err
		}
		for _, hit := range hits {
			if subject, place, _ := strings.Cut(hit.Sort, "\t"); place+subject >= r.From && v.fits(subject) {
				found = append(found, store.Hit{Key: hit.Key, Sort: place + subject})
			}
		}
	}
	slices.SortFunc(found, r.Compare)
	return slices.Compact(found), true, nil
}

// byUrgency reads the queue in order. Each entry ends with its subject.
func (v subjectView) byUrgency(ctx context.Context, r store.Range, limit int) (found []store.Hit, _ error) {
	for hits, err := range store.Walk(ctx, v.Store, PageSize, r) {
		found = append(found, slices.DeleteFunc(hits, func(hit store.Hit) bool { return !v.fits(hit.Sort[NumberWidth+protocol.IDLength:]) })...)
		if err != nil || len(found) >= limit {
			return found, err
		}
	}
	return found, nil
}
