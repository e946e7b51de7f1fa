package report

import (
	"cmp"
	"context"
	"time"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Page is part of a list. Next is the cursor of the rest, or "" if there is none.
type Page[T any] struct {
	Items []T
	Next  string
}

// Query lists the facts that fit, newest first.
func (rp Basic) Query(ctx context.Context, asked protocol.Query) (Page[*protocol.Fact], error) {
	q, err := rules.CheckQuery(asked)
	if err != nil {
		return Page[*protocol.Fact]{}, err
	}
	sight, factType, err := rp.guest.Sight(ctx, q.Type)
	if err != nil {
		return Page[*protocol.Fact]{}, err
	}
	q.Type = factType
	return rp.search(ctx, q, sight.Lists, rp.plan(ctx, q, sight.Caller(q.Type)))
}

// DeadLetters is Query over the facts that died undone.
func (rp Reporter) DeadLetters(ctx context.Context, asked protocol.Query) (Page[*protocol.Fact], error) {
	asked.State = protocol.Dead
	q, err := rules.CheckQuery(asked)
	if err != nil {
		return Page[*protocol.Fact]{}, err
	}
	return rp.search(ctx, q, records.AnyHead, rp.db.Walk(ctx, *q.Limit+1, newestIn(q, store.Ready, records.DeadLetters)...))
}

// search pages through the hits. If few fit and time runs out, it returns a short page that leads on.
func (rp Basic) search(ctx context.Context, q rules.Query, mayList func(*rules.Head) bool, hits records.HitPages) (Page[*protocol.Fact], error) {
	start := rp.db.Clock().Now
	var stoppedAt string
	inTime := func(yield func([]store.Hit, error) bool) {
		for page, err := range hits {
			if !yield(page, err) || err != nil {
				return
			}
			if rp.db.Clock().Now.Sub(start) > protocol.MaxWaitSeconds*time.Second {
				stoppedAt = page[len(page)-1].Sort
				return
			}
		}
	}
	parent := new(rules.Head)
	if q.ParentID != "" {
		t := rp.db.Begin(ctx)
		if parent = cmp.Or(t.Head(q.ParentID), parent); t.Err != nil {
			return Page[*protocol.Fact]{}, t.Err
		}
	}
	admits := func(h *rules.Head) bool { return mayList(h) && q.AdmitsHead(h) && h.Follows(parent) }
	page, err := rp.collect(ctx, *q.Limit, rp.db.Facts(ctx, inTime, admits, func(f rules.Fact) bool { return q.AdmitsBody(f.Body) }))
	page.Next = cmp.Or(page.Next, stoppedAt)
	return page, err
}

func (rp Basic) collect(ctx context.Context, limit int, pages records.FactPages) (page Page[*protocol.Fact], err error) {
	clock, size, last := rp.db.Clock(), 0, ""
	for facts, err := range pages {
		if err != nil {
			return page, err
		}
		for _, f := range facts {
			if size += f.ShownSize(); len(page.Items) == limit || size > protocol.MaxPageBytes {
				page.Next = last
				return page, rp.db.Durable(ctx)
			}
			page.Items, last = append(page.Items, f.Show(clock)), records.LogSort(f.Head)
		}
	}
	return page, rp.db.Durable(ctx)
}
