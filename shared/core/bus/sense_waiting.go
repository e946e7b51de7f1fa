package bus

import (
	"cmp"
	"slices"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// This file finds the waiting facts that a lasting claw has not been told of. Its cursor marks index entries,
// and not a time. So an entry that shows up late is still new, and so is a task that has come back.

type hitList []store.Hit

func markOf(hit store.Hit) string { return protocol.DeriveID("shown", hit.Sort)[:8] }

func (hits hitList) pages() records.HitPages { return records.InPages(hits, 25) }

func (s *sensing) findFresh() error {
	filter := &s.me.Filter
	matches := func(f rules.Fact) bool { return filter.AdmitsWaiting(f.Head, s.Now) && filter.Matches(f, s.Now) }
	answers := make([]store.Range, len(s.asked))
	for i, id := range s.asked {
		answers[i] = store.Range{Index: store.ByParent, Partition: id}
	}
	_, answersErr := s.tell(s.Walk(s.Context, records.PageSize, answers...), func(f rules.Fact) bool { return f.Asker == s.me.ID })

	var tasksErr error
	s.again, tasksErr = s.tell(s.Queued(s.Context, filter, records.PageSize, rules.Queue.IsTask), matches)

	isNews := func(queue rules.Queue) bool { return !queue.IsTask() }
	_, newsErr := s.tell(s.Queued(s.Context, filter, records.PageSize, isNews), func(f rules.Fact) bool {
		return f.Asker != s.me.ID && matches(f) // its own results come with their outcomes
	})
	return cmp.Or(answersErr, tasksErr, newsErr)
}

// tell adds to Fresh the wanted facts of others that bear no mark. It returns the hits that are no news to the claw.
func (s *sensing) tell(pages records.HitPages, wanted func(rules.Fact) bool) (known hitList, err error) {
	unmarked, known, err := s.split(pages)
	if err != nil {
		return nil, err
	}
	for facts, err := range s.Facts(s.Context, unmarked.pages(), records.AnyHead, wanted) {
		if err != nil {
			return nil, err
		}
		for _, f := range facts {
			hit := unmarked[slices.IndexFunc(unmarked, func(hit store.Hit) bool { return hit.Key == records.Heads.Key(f.ID) })]
			switch {
			case f.Source == s.me.ID:
				known = append(known, hit)
			case s.fits(f):
				s.Fresh, s.told.Marks = append(s.Fresh, f.Show(s.Clock)), append(s.told.Marks, markOf(hit))
			default:
				return known, nil
			}
			s.shown = append(s.shown, markOf(hit))
		}
	}
	return known, nil
}

// split sorts hits by whether the cursor marks them. Only the marks that it finds are kept, so the cursor does not grow.
func (s *sensing) split(pages records.HitPages) (unmarked, marked hitList, err error) {
	for hits, err := range pages {
		if err != nil {
			return nil, nil, err
		}
		for _, hit := range hits {
			if mark := markOf(hit); slices.Contains(s.me.Cursor.Shown, mark) {
				marked, s.shown = append(marked, hit), append(s.shown, mark)
			} else {
				unmarked = append(unmarked, hit)
			}
		}
		if len(unmarked)+len(marked) >= rules.MaxSensed {
			break
		}
	}
	return unmarked, marked, nil
}

// remind fills what room is left with tasks that are no news and can still be claimed.
func (s *sensing) remind() error {
	waits := func(h *rules.Head) bool { return s.me.Filter.AdmitsWaiting(h, s.Now) }
	for facts, err := range s.Facts(s.Context, s.again[:min(len(s.again), s.room)].pages(), waits, records.AnyFact) {
		if err != nil {
			return err
		}
		for _, f := range facts {
			s.Reminders = append(s.Reminders, f.Show(s.Clock))
		}
	}
	return nil
}
