package bus

import (
	"cmp"
	"context"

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
func (rd Reader) Query(ctx context.Context, asked protocol.Query) (Page[*protocol.Fact], error) {
	q, err := rules.CheckQuery(asked)
	if err != nil {
		return Page[*protocol.Fact]{}, err
	}
	return rd.bus.search(ctx, q, rd.bus.plan(ctx, q))
}

// DeadLetters is Query over the facts that died undone.
func (a Admin) DeadLetters(ctx context.Context, asked protocol.Query) (Page[*protocol.Fact], error) {
	asked.State = protocol.Dead
	q, err := rules.CheckQuery(asked)
	if err != nil {
		return Page[*protocol.Fact]{}, err
	}
	return a.bus.search(ctx, q, a.bus.walk(ctx, *q.Limit+1, newestIn(q, store.Ready, deadLetters)...))
}

// search pages through the hits. If few fit and time runs out, it returns a short page that leads on.
func (b *Bus) search(ctx context.Context, q rules.Query, hits hitPages) (Page[*protocol.Fact], error) {
	start := b.clock().Now
	var stoppedAt string
	inTime := func(yield func([]store.Hit, error) bool) {
		for page, err := range hits {
			if !yield(page, err) || err != nil {
				return
			}
			if b.clock().Now.Sub(start) > longestRequest {
				stoppedAt = page[len(page)-1].Sort
				return
			}
		}
	}
	parent := new(rules.Head)
	if q.ParentID != "" {
		t := b.begin(ctx)
		if parent = cmp.Or(t.head(q.ParentID), parent); t.err != nil {
			return Page[*protocol.Fact]{}, t.err
		}
	}
	admits := func(h *rules.Head) bool { return q.AdmitsHead(h) && h.Follows(parent) }
	page, err := b.collect(ctx, *q.Limit, b.facts(ctx, inTime, admits, func(f rules.Fact) bool { return q.AdmitsBody(f.Body) }))
	page.Next = cmp.Or(page.Next, stoppedAt)
	return page, err
}

func (b *Bus) collect(ctx context.Context, limit int, pages factPages) (page Page[*protocol.Fact], err error) {
	clock, size, last := b.clock(), 0, ""
	for facts, err := range pages {
		if err != nil {
			return page, err
		}
		for _, f := range facts {
			if size += f.ShownSize(); len(page.Items) == limit || size > protocol.MaxPageBytes {
				page.Next = last
				return page, b.durable(ctx)
			}
			page.Items, last = append(page.Items, f.Show(clock)), logSort(f.Head)
		}
	}
	return page, b.durable(ctx)
}
