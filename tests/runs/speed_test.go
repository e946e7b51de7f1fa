package runs

import (
	"context"
	"testing"

	"factbus/shared/agents/plan"
	"factbus/shared/agents/supervisor"
	"factbus/shared/protocol"
)

// BenchmarkStep is the whole time of a step through an instant worker, on a bus that syncs to disk.
func BenchmarkStep(b *testing.B) {
	for _, c := range []struct {
		name, reviewer, rateLimit string
		count                     int
		chained                   bool
	}{
		{"chain of 50", plan.Nobody, "50", 50, true},
		{"reviewed chain of 50", "review", "50", 50, true},
		{"200 side by side", plan.Nobody, "50", 200, false},
		{"200 reviewed", "review", "50", 200, false},
		{"200 reviewed, no rate limit", "review", "0", 200, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := newTeam(b, "--rate-limit", c.rateLimit)
			m.hire("do", 200, says("done"))
			m.hire("review", 200, says(approved))
			p, _ := plan.Parse([]byte(steps(c.count, c.chained)))
			p = plan.Plan{Reviewer: c.reviewer, Writer: plan.Nobody}.Or(p).Or(plan.Defaults())
			for b.Loop() {
				run, err := supervisor.Start(context.Background(), m.bus, p, protocol.Draft{})
				if err == nil {
					_, err = run.Finish(context.Background())
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*c.count), "ms/step")
		})
	}
}
