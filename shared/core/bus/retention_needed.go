package bus

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// removedAtOnce fits one commit, as a fact has a head, a body, votes, attempts and a subject at most.
const removedAtOnce = store.MaxWrites / 5

// A removal is one pass over the ended facts. It finds out which of those that were chosen unfinished work still needs:
// the inputs of an unfinished join, every fact of a tree that has unfinished work in it, and the results of a task that stays.
type removal struct {
	*Bus
	ctx    context.Context
	chosen func(*rules.Head) bool
	trees  *lru.Cache[string, func() (bool, error)] // by root: whether it has unfinished work
}

func (b *Bus) newRemoval(ctx context.Context, chosen func(*rules.Head) bool) removal {
	return removal{b, ctx, chosen, newCache[string, func() (bool, error)](1024)}
}

func (r removal) isChosen(h *rules.Head) bool {
	return h.State.Ended() && !h.NeedsPropagation() && r.chosen(h)
}

// sort reads the hits, and parts the chosen ones by whether they are still needed.
func (r removal) sort(hits []store.Hit) (unneeded, needed []*rules.Head, err error) {
	t := r.beginList(r.ctx)
	found := slices.DeleteFunc(t.Heads(records.Heads.IDsIn(hits)), func(h *rules.Head) bool { return h == nil || !r.isChosen(h) })
	var relatives []string
	for _, h := range found {
		if h.Parent != "" {
			relatives = append(relatives, h.Parent, h.Root)
		}
	}
	t.Fetch(records.KeysOf(records.Heads, relatives)...)
	for _, h := range found {
		if r.isNeeded(t, h) {
			needed = append(needed, h)
		} else {
			unneeded = append(unneeded, h)
		}
	}
	return unneeded, needed, t.Err
}

func (r removal) isNeeded(t *tx, h *rules.Head) bool {
	if h.Asker != "" {
		if task := t.Head(h.Parent); task != nil && h.Follows(task) && (!r.isChosen(task) || t.hasUnfinishedJoin(task)) {
			return true
		}
	}
	root := cmp.Or(h.Root, h.ID)
	if top := t.Head(root); top != nil && top.IsUnfinishedWork() || t.hasUnfinishedJoin(h) {
		return true
	}
	look := sync.OnceValues(func() (bool, error) { return r.db.AnyUnfinished(r.ctx, records.Below(root)...) })
	if earlier, ok, _ := r.trees.PeekOrAdd(root, look); ok {
		look = earlier
	}
	unfinished, err := look()
	t.Err = cmp.Or(t.Err, err)
	return unfinished
}

func (t *tx) hasUnfinishedJoin(input *rules.Head) bool {
	for some := range slices.Chunk(records.LinksOf(input, 1), records.PageSize) {
		t.Fetch(some...)
		var joins []string
		for _, link := range some {
			if join := records.Load[string](t.Tx, link); join != nil {
				joins = append(joins, *join)
			}
		}
		if slices.ContainsFunc(t.Heads(joins), func(h *rules.Head) bool { return h != nil && h.IsUnfinishedWork() }) {
			return true
		}
	}
	return false
}

// unchanged returns the current heads of those facts that have neither moved nor gained a join since they were read.
func (t *tx) unchanged(earlier []*rules.Head) (current []*rules.Head) {
	ids := make([]string, len(earlier))
	for i, h := range earlier {
		ids[i] = h.ID
	}
	for i, h := range t.Heads(ids) {
		if h != nil && h.Since == earlier[i].Since && h.Joins == earlier[i].Joins {
			current = append(current, h)
		}
	}
	return current
}

// remove deletes up to removedAtOnce ended facts, less any that have changed since they were read.
func (b *Bus) remove(ctx context.Context, lot []*rules.Head) error {
	if len(lot) == 0 {
		return nil
	}
	if i := slices.IndexFunc(lot, func(h *rules.Head) bool { return h.HasFiles }); i >= 0 && len(lot) > 1 { // its blobs may fill a commit
		for _, part := range [][]*rules.Head{lot[:i], lot[i : i+1], lot[i+1:]} {
			if err := b.remove(ctx, part); err != nil {
				return err
			}
		}
		return nil
	}
	for _, h := range lot {
		if err := errors.Join(b.unlink(ctx, h), b.db.RemoveStream(ctx, h)); err != nil {
			return err
		}
	}
	return b.run(ctx, func(t *tx) error {
		for _, h := range t.unchanged(lot) {
			if h.Joins == 0 {
				t.RemoveFact(h)
			}
		}
		return nil
	})
}

// unlink deletes an input's links, which may be more than one commit takes, and counts them off. It stops if the input changes.
func (b *Bus) unlink(ctx context.Context, input *rules.Head) error {
	for input.Joins > 0 {
		left := max(0, input.Joins-(store.MaxWrites-1))
		done, err := transact(ctx, b, func(t *tx) (bool, error) {
			current := t.unchanged([]*rules.Head{input})
			for _, h := range current {
				for _, link := range records.LinksOf(h, left+1) {
					t.Remove(link)
				}
				h.Joins, h.JoinsWoken = left, left
				t.SaveHead(h)
			}
			return len(current) > 0, nil
		})
		if !done {
			return err
		}
		input.Joins = left
	}
	return nil
}
