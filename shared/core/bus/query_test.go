package bus_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"factbus/shared/core/glob"
	"factbus/shared/protocol"
)

// Whichever index a query picks, its pages must add up to what a plain filter of all facts gives.
func TestEveryPlanGivesTheSameAnswer(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		claws := []*claw{w.connect(99), w.connect(99)}
		var all []*protocol.Fact
		for i := range 60 {
			d := protocol.Draft{Type: []string{"a.x", "a.y", "b"}[i%3], Confidence: new(float64(i%4) / 4), DelaySeconds: float64(i % 7 / 6 * 99)}
			if i%4 == 3 {
				d.ParentID, d.SubjectKey = all[0].ID, "s"
			}
			c := claws[i/3%2]
			all = append(all, must(c.tryPublish(d)))
			for _, step := range [][]func(string) error{nil, {c.claim}, {c.claim, func(id string) error { return c.resolve(id) }}, {c.cancel}, nil}[i%5] {
				_ = step(all[i].ID) // a delayed one cannot be claimed
			}
		}
		w.jump(2 * time.Second)
		for i, fact := range all {
			all[i] = w.fact(fact.ID)
		}
		slices.Reverse(all)
		rapid.Check(t, func(t *rapid.T) {
			claw := rapid.SampledFrom([]string{"", "", claws[0].ClawID, claws[1].ClawID})
			q := protocol.Query{
				Type:              rapid.SampledFrom([]string{"", "b", "a.*", "*.y", "none*"}).Draw(t, "type"),
				State:             rapid.SampledFrom(append([]protocol.State{""}, protocol.States...)).Draw(t, "state"),
				SourceClawID:      claw.Draw(t, "source"),
				ClaimedBy:         claw.Draw(t, "holder"),
				ParentID:          rapid.SampledFrom([]string{"", "", all[59].ID}).Draw(t, "parent"),
				MinConfidence:     rapid.SampledFrom([]float64{0, 0.5}).Draw(t, "confidence"),
				ExcludeSuperseded: rapid.Bool().Draw(t, "exclude"),
				Limit:             new(rapid.IntRange(1, 20).Draw(t, "limit")),
			}
			want := ids(slices.DeleteFunc(slices.Clone(all), func(f *protocol.Fact) bool {
				return q.Type != "" && !glob.Match(q.Type, f.Type) || q.State != "" && q.State != f.State ||
					!strings.HasPrefix(f.SourceClawID, q.SourceClawID) || !strings.HasPrefix(f.ParentID, q.ParentID) ||
					q.ClaimedBy != "" && (f.ClaimedBy == nil || *f.ClaimedBy != q.ClaimedBy) ||
					*f.Confidence < q.MinConfidence || q.ExcludeSuperseded && f.SupersededBy != ""
			}))
			var got []string
			for more := true; more; more = q.Cursor != "" {
				page := must(w.Query(w.ctx, q))
				got, q.Cursor = append(got, ids(page.Items)...), page.Next
			}
			if !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		})
	})
}

func TestAQueryReadsByItsNarrowestIndex(t *testing.T) {
	count := new(counter)
	w := newWorld(t, count.watch)
	c := w.connect(1)
	for i := range 1000 {
		if id := c.publish(protocol.Draft{Type: map[bool]string{true: "rare", false: "common"}[i%100 == 0]}); i%100 > 1 {
			c.finish(id)
		}
	}
	for _, q := range []protocol.Query{{Type: "rare", State: protocol.Resolved}, {Type: "common", State: protocol.Published}} {
		clear(count.reads)
		if must(w.Query(w.ctx, q)); count.reads["head"] > 20 {
			t.Errorf("%+v read %d heads, and its narrowest index lists 20 at most", q, count.reads["head"])
		}
	}
}
