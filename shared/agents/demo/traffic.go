package demo

import (
	"context"
	"math/rand/v2"
	"time"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

const reviewSchema = `{"type":"object","required":["repository","pull_request"],"properties":{
"repository":{"type":"string","description":"As owner/name"},
"pull_request":{"type":"integer","minimum":1,"description":"Its number"},
"files":{"type":"array","items":{"type":"string"},"description":"Where to look first"}}}`

// reviews come in bursts, so that a queue forms and drains.
func reviews(ctx context.Context, bus *client.Client) error {
	const needed = "code.review.needed"
	s := &stage{ctx: ctx, bus: bus}
	step(s, func() (protocol.Schema, error) {
		return bus.PutSchema(ctx, needed, protocol.SchemaRequest{Version: "1.1.0", Description: "A pull request waits for a review", Schema: protocol.JSON(reviewSchema)})
	})
	ci := s.connect("ci", "Asks for a review of each pull request", client.OwnFactsOnly())
	return s.repeat(9*time.Second, func(int) {
		for range 4 + rand.N(10) {
			s.post(ci, request(needed, "review", map[string]any{"repository": "shop/checkout", "pull_request": 4000 + rand.N(900), "files": []string{"cart.go", "tax.go"}}))
		}
	})
}

func tickets(ctx context.Context, bus *client.Client) error {
	s := &stage{ctx: ctx, bus: bus}
	desk := s.connect("help-desk", "Forwards new tickets", client.OwnFactsOnly())
	subjects := []string{"My card was charged twice", "The export has no header row", "无法登录，验证码一直过期"}
	return s.repeat(700*time.Millisecond, func(number int) {
		s.post(desk, request("support.ticket.triage", "triage", map[string]any{"ticket": 18_000 + number, "subject": subjects[number%len(subjects)]}))
	})
}

// reports are a supervisor's runs: research in parallel, then a draft that waits for all of it, then a check.
func reports(ctx context.Context, bus *client.Client) error {
	s := &stage{ctx: ctx, bus: bus}
	analyst := s.connect("analyst", "Orders reports", client.OwnFactsOnly())
	supervisor := s.connect("supervisor", "Splits a report into steps", offering("supervise"))
	return s.repeat(3*time.Second, func(int) {
		report := s.post(analyst, request("report.requested", "supervise", map[string]any{"prompt": "Why did checkout conversion fall last week?"}))
		claim := step(s, func() (client.Claim, error) { return supervisor.Claim(ctx, report, 0) })
		delegate := func(factType, capability, prompt string, after ...string) string {
			d := request(factType, capability, map[string]any{"prompt": prompt})
			d.ParentID, d.After, d.MaxAttempts = report, after, new(10)
			return s.post(supervisor, d)
		}
		draft := delegate("report.draft", "write", "Write up the findings",
			delegate("research.metrics", "research", "Find where users leave"),
			delegate("research.releases", "research", "List what was released"),
			delegate("research.tickets", "research", "Read last week's complaints"))
		check := delegate("report.check", "review", "Check the draft against its sources", draft)
		step(s, func() (*protocol.Fact, error) { return bus.Ended(ctx, check) })
		s.try(func() error {
			_, err := claim.Resolve(ctx, protocol.Draft{Type: "report.finished", Payload: protocol.JSON(`{"finding":"The new address form rejects some postcodes"}`)})
			return err
		})
	})
}

// readings supersede each other, and are voted on.
func readings(ctx context.Context, bus *client.Client) error {
	s := &stage{ctx: ctx, bus: bus}
	monitor := s.connect("monitor", "Reports latency", client.OwnFactsOnly())
	watching := protocol.Filter{DomainInterests: []string{"operations"}}
	checkers := []*client.Claw{s.connect("probe-east", "Checks readings", watching), s.connect("probe-west", "Checks readings", watching)}
	return s.repeat(12*time.Second, func(int) {
		id := s.post(monitor, protocol.Draft{
			Type: "service.latency", Mode: protocol.Broadcast, SubjectKey: "service/checkout", DomainTags: watching.DomainInterests,
			Confidence: new(0.9), Payload: jsonio.Encode(map[string]int{"p99_ms": 180 + rand.N(400)}),
		})
		for _, checker := range checkers {
			vote := checker.Corroborate
			if rand.N(5) == 0 {
				vote = checker.Contradict
			}
			step(s, func() (protocol.Receipt, error) { return vote(ctx, id) })
		}
	})
}
