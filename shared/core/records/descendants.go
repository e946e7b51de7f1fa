package records

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Descendants yields those below a fact that come after a cursor, oldest first.
func (db *DB) Descendants(ctx context.Context, top *rules.Head, cursor string, headOK func(*rules.Head) bool) FactPages {
	cursor = max(cursor, LogSort(top))
	if top.Root != "" {
		hits, err := db.subtree(ctx, top)
		if err != nil {
			return Failed[[]rules.Fact](err)
		}
		return db.Facts(ctx, InPages(slices.DeleteFunc(hits, func(hit store.Hit) bool { return hit.Sort <= cursor }), PageSize), headOK, AnyFact)
	}
	ranges := Below(top.ID)
	for i := range ranges {
		ranges[i] = ranges[i].Past(cursor)
	}
	return db.Facts(ctx, db.Walk(ctx, PageSize, ranges...), headOK, AnyFact)
}

// Below is the ranges that list a root's descendants.
func Below(root string) []store.Range {
	return []store.Range{{Index: store.ByRoot, Partition: root}, {Index: store.ByParent, Partition: root}}
}

// subtree goes down from parent to child, since the root's index would lead through the whole tree.
func (db *DB) subtree(ctx context.Context, top *rules.Head) (all []store.Hit, _ error) {
	for level := []store.Hit{{Key: Heads.Key(top.ID), Sort: LogSort(top)}}; len(level) > 0; {
		children := make([]store.Range, len(level))
		for i, parent := range level {
			id, _ := Heads.ID(parent.Key)
			children[i] = store.Range{Index: store.ByParent, Partition: id}.Past(parent.Sort)
		}
		level = nil
		for hits, err := range db.Walk(ctx, PageSize, children...) {
			if err != nil {
				return nil, err
			}
			level = append(level, hits...)
		}
		all = append(all, level...)
	}
	slices.SortFunc(all, store.Range{}.Compare)
	return all, nil
}

// AnyUnfinished reports whether some ranges list unfinished work. It starts with the newest, which are the likeliest.
func (db *DB) AnyUnfinished(ctx context.Context, ranges ...store.Range) (bool, error) {
	for i := range ranges {
		ranges[i].Descending = true
	}
	for hits, err := range db.Walk(ctx, 8, ranges...) {
		if err != nil {
			return false, err
		}
		if found, err := db.ReadHeads(ctx, hits); err != nil || slices.ContainsFunc(found, (*rules.Head).IsUnfinishedWork) {
			return true, err
		}
	}
	return false, nil
}

// WaitsForSubtask implements rules.Waits.
func (t *Tx) WaitsForSubtask(id string) bool {
	waits, err := t.AnyUnfinished(t.Context, store.Range{Index: store.ByParent, Partition: id})
	t.Err = cmp.Or(t.Err, err)
	return waits
}

// NoteSubtask marks the parent of unfinished work, so that only tasks with that mark need be asked whether they wait.
func (t *Tx) NoteSubtask(child *rules.Head) {
	if child.Parent == "" || !child.IsUnfinishedWork() {
		return
	}
	if parent := t.Head(child.Parent); parent != nil && parent.IsUnfinishedWork() && !parent.HasSubtasks {
		parent.HasSubtasks = true
		t.SaveHead(parent)
	}
}
