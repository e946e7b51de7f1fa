package bus_test

import (
	"slices"
	"testing"
	"time"

	"factbus/shared/protocol"
)

func TestWaitingTasksAreListedAlikeWhetherFewOrMany(t *testing.T) {
	t.Parallel()
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		for _, count := range []int{0, 20, 300} {
			w := newWorld(t, home...)
			c := w.connect(1, "task")
			c.finish(c.task(), protocol.Draft{Type: "result"})
			var want, got []string
			for i := range count { // each supersedes the last of its type
				want = append(want, c.publish(protocol.Draft{Type: []string{"a", "b"}[i%2], Priority: new(i % 8), SubjectKey: "subject"}))
			}
			w.pass(2 * time.Second)
			q := protocol.Query{State: protocol.Published, OnlyTasks: true, Limit: new(7)}
			for more := true; more; more = q.Cursor != "" {
				page := must(w.Query(w.ctx, q))
				got, q.Cursor = append(got, ids(page.Items)...), page.Next
			}
			slices.Reverse(want)
			same(w, "the tasks, newest first", got, want)
		}
	})
}
