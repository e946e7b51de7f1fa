package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

const start = rules.Time(1_800_000_000e6)

func published(t interface{ Fatal(...any) }, d protocol.Draft, at rules.Time) rules.Fact {
	d.Type = "a"
	draft, err := rules.CheckDraft(d, "publisher", new(rules.Key))
	if err != nil {
		t.Fatal(err)
	}
	fact, err := draft.Accept(rules.Acceptance{ID: "fact", Now: at})
	if err != nil {
		t.Fatal(err)
	}
	fact.Wake(nil, rules.Clock{Now: at})
	return fact
}

// Each line of a script is a step, and then the fact's state or the refusal's code, and the events.
func TestScripts(t *testing.T) {
	for name, script := range map[string]string{
		"one holder at a time": `
			ann claim   -> claimed fact_claimed
			ann claim   -> claimed
			bob claim   -> taken
			bob resolve -> not_yours
			ann release -> published fact_available
			ann resolve -> not_yours
			bob claim   -> claimed fact_claimed
			bob resolve -> resolved fact_resolved
			bob resolve -> resolved
			ann claim   -> wrong_state`,
		"lapses and failures share the attempts": `
			ann claim   -> claimed fact_claimed
			wait 59s    -> claimed
			ann renew   -> claimed
			wait 59s    -> claimed
			wait 1s     -> published fact_available
			ann renew   -> not_yours
			bob claim   -> claimed fact_claimed
			bob fail    -> created
			ann claim   -> wrong_state
			wait 4s     -> published fact_available
			ann claim   -> claimed fact_claimed
			wait 60s    -> dead fact_dead
			ann resolve -> wrong_state`,
	} {
		t.Run(name, func(t *testing.T) {
			fact, clock := published(t, protocol.Draft{}, start), rules.Clock{Now: start}
			for line := range strings.Lines(strings.TrimSpace(script)) {
				step, want, _ := strings.Cut(line, "->")
				before := rules.Fact{Head: new(*fact.Head)}
				got := []string{string(refusal.CodeOf(play(fact, &clock, strings.Fields(step))))}
				if got[0] == "" {
					got[0] = string(fact.State)
				}
				for _, notice := range (rules.Change{Before: before, After: fact}).Notices() {
					got = append(got, string(notice.Type))
				}
				if !slices.Equal(got, strings.Fields(want)) {
					t.Fatalf("%s: got %v", strings.TrimSpace(line), got)
				}
			}
		})
	}
}

func play(fact rules.Fact, clock *rules.Clock, step []string) (err error) {
	hold := protocol.Hold{Credentials: protocol.Credentials{ClawID: step[0]}}
	switch step[1] {
	case "claim":
		if err = fact.CheckClaim(step[0]); err == nil && fact.HeldBy() == "" {
			fact.Claim(step[0], 60, clock.Now, clock.Now)
		}
		return err
	case "release":
		return fact.Release(hold, clock.Now)
	case "renew":
		_, err := fact.Renew(protocol.RenewRequest{Hold: hold}, clock.Now)
		return err
	case "fail":
		return fact.Fail(protocol.FailRequest{Hold: hold}, new(rules.Slots), clock.Now)
	case "resolve":
		_, err = fact.Resolve(hold, 0, clock.Now)
		return err
	}
	wait, err := time.ParseDuration(step[1])
	clock.Now = clock.Now.Add(wait)
	fact.Lapse(new(rules.Claw), *clock)
	fact.Wake(nil, *clock)
	return err
}

func TestTheMoreUrgentFactNeverHasTheWorsePriority(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		waiting := func() rules.Fact {
			age := time.Duration(rapid.IntRange(0, 400).Draw(t, "age")) * time.Second
			return published(t, protocol.Draft{Priority: new(rapid.IntRange(0, 7).Draw(t, "priority"))}, start.Add(-age))
		}
		a, b := waiting(), waiting()
		if a.Urgency() < b.Urgency() && a.EffectivePriority(start) > b.EffectivePriority(start) || (a.EffectivePriority(start) == 0) != (a.Priority == 0) {
			t.Fatalf("%+v against %+v", a.Head, b.Head)
		}
	})
}

func TestTrustDependsOnlyOnEachClawsLatestVote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fact, latest, penalties := published(t, protocol.Draft{}, start), map[string]bool{}, 0
		for _, vote := range rapid.SliceOf(rapid.IntRange(0, 7)).Draw(t, "votes") {
			claw, agrees := fmt.Sprint(vote/2), vote%2 == 0
			latest[claw] = agrees
			if penalised, err := fact.Vote(&fact.Votes, claw, protocol.KeyName{}, agrees, rules.DefaultPolicy()); err != nil {
				t.Fatal(err)
			} else if penalised {
				penalties++
			}
		}
		count := map[bool]int{}
		for _, agrees := range latest {
			count[agrees]++
		}
		want := min(count[true], 2)
		if count[false] > 0 {
			want = -min(count[false], 2)
		}
		if rules.Rank(fact.Trust) != want || penalties > 1 {
			t.Fatalf("%v gave %s and %d penalties", latest, fact.Trust, penalties)
		}
	})
}

func TestVersionsSortByTheirNumbers(t *testing.T) {
	want := []string{"1.0.0", "1.9.0", "1.10.0", "2.0.0-beta", "2.0.0", "v3"}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, rules.CompareVersions); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
