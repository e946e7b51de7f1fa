package supervisor

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

func TestLateNewsNeverReplacesNewer(t *testing.T) {
	var all tasks
	news := all.expect("task")
	for _, f := range []protocol.Fact{{ID: "task", Version: 1}, {ID: "task", Version: 3}, {ID: "task", Version: 2}, {ID: "other", Version: 4}} {
		all.hear(protocol.Event{Fact: &f})
	}
	if heard, missed := all.take("task"); len(news) != 1 || heard.Version != 3 || missed {
		t.Errorf("woken %d times with version %d, and missed is %v", len(news), heard.Version, missed)
	}
}

func TestAfterAReconnectEachTaskIsReadAgainOnce(t *testing.T) {
	var all tasks
	waiting := map[string]<-chan struct{}{"a": all.expect("a"), "b": all.expect("b")}
	all.hear(protocol.Event{Type: client.Reconnected})
	for id, news := range waiting {
		_, first := all.take(id)
		_, second := all.take(id)
		if len(news) != 1 || !first || second {
			t.Errorf("%s was woken %d times, and missed is %v and then %v", id, len(news), first, second)
		}
	}
}

func TestARunReportsEachChangeAndIsNeverSilentForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, start, told := new(Run), time.Now(), make(chan string, 100)
		stop := r.reporting(func(line string) { told <- time.Since(start).String() + " " + line })
		time.Sleep(2500 * time.Millisecond)
		a, b := r.Board.add(Row{Name: "a", IsStep: true}), r.Board.add(Row{Name: "b", IsStep: true})
		a.end(nil)
		b.follow(Working)(&protocol.Fact{State: protocol.Claimed})
		time.Sleep(time.Minute)
		b.end(errors.New("it broke"))
		time.Sleep(time.Second)
		stop()
		time.Sleep(time.Hour)

		var got []string
		for len(told) > 0 {
			got = append(got, <-told)
		}
		want := []string{"1s planning", "3s 1 of 2 steps done, b working", "49s 1 of 2 steps done, b working", "1m3s 1 of 2 steps done"}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
