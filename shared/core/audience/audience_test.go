package audience_test

import (
	"slices"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"factbus/shared/core/audience"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

func subscriber(socket, claw string, interests protocol.Filter) *audience.Subscriber {
	filter, err := rules.CheckFilter(interests)
	if err != nil {
		panic(err)
	}
	return &audience.Subscriber{Socket: socket, Claw: claw, Filter: filter}
}

func types(patterns ...string) protocol.Filter { return protocol.Filter{TypePatterns: patterns} }

func expect(t *testing.T, what string, found []*audience.Subscriber, want ...string) {
	t.Helper()
	var got []string
	for _, s := range found {
		got = append(got, s.Socket)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestOnlyThoseWhoMayCareAreNear(t *testing.T) {
	var a audience.Audience
	a.Add(subscriber("able", "1", protocol.Filter{CapabilityOffer: []string{"review"}}))
	a.Add(subscriber("keen", "2", protocol.Filter{DomainInterests: []string{"go"}}))
	a.Add(subscriber("observer", "3", protocol.Filter{}))
	a.Add(subscriber("typed", "4", types("code.*")))
	a.Add(subscriber("watcher", protocol.Watcher, types("*")))

	expect(t, "by type", a.Near(rules.Queue{Type: "code.review"}), "observer", "typed")
	expect(t, "by capability", a.Near(rules.Queue{Type: "x", Capabilities: []string{"review"}}), "able", "observer")
	expect(t, "by tag", a.Near(rules.Queue{Type: "x", Tags: []string{"go", "review"}}), "keen", "observer")
	expect(t, "by name", a.Near(rules.Queue{Type: "x"}, "3", "4"), "observer", "typed")
	expect(t, "watchers", a.Of(protocol.Watcher), "watcher")
}

func TestASocketHasOnlyItsLatestFilter(t *testing.T) {
	var a audience.Audience
	a.Remove("unknown")
	a.Add(subscriber("first", "claw", types("old")))
	a.Add(subscriber("second", "claw", types("old")))
	a.Add(subscriber("first", "claw", types("new")))
	expect(t, "the old type", a.Near(rules.Queue{Type: "old"}), "second")
	expect(t, "the new type", a.Near(rules.Queue{Type: "new"}), "first")
	expect(t, "the claw's", a.Of("claw"), "first", "second")

	a.Remove("first")
	expect(t, "after it left", a.Near(rules.Queue{Type: "new"}, "claw"), "second")
	expect(t, "all", a.All(), "second")
}

func TestWhoeverAdmitsAQueueIsNearItOnce(t *testing.T) {
	word := rapid.StringMatching(`[ab.]{1,3}`)
	words := rapid.SliceOfN(word, 0, 2)
	patterns := rapid.SliceOfN(rapid.StringMatching(`([ab.*?]|\[ab\]|\[!a\]){1,3}`), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		var a audience.Audience
		for i := range 20 {
			a.Add(subscriber(strconv.Itoa(i%15), "claw", protocol.Filter{
				CapabilityOffer: words.Draw(t, "offer"), DomainInterests: words.Draw(t, "interests"), TypePatterns: patterns.Draw(t, "patterns"),
			}))
		}
		queue := rules.Queue{Type: word.Draw(t, "type"), Mode: protocol.Exclusive, Capabilities: words.Draw(t, "needs"), Tags: words.Draw(t, "tags")}
		times := map[*audience.Subscriber]int{}
		for _, s := range a.Near(queue) {
			times[s]++
		}
		for _, s := range a.All() {
			if times[s] > 1 || times[s] == 0 && s.Filter.Admits(queue) {
				t.Fatalf("%+v was found %d times", s.Filter, times[s])
			}
		}
	})
}

func TestSocketsComeAndGoWhileOthersAreFound(t *testing.T) {
	var a audience.Audience
	var sockets sync.WaitGroup
	for _, id := range []string{"a", "b", "c", "d"} {
		sockets.Go(func() {
			for range 200 {
				a.Add(subscriber(id, id, types(id)))
				expect(t, "subscribed", a.Near(rules.Queue{Type: id}), id)
				a.Remove(id)
			}
		})
	}
	if sockets.Wait(); a.Len() != 0 {
		t.Errorf("%d subscribers are left", a.Len())
	}
}
