package demo

import (
	"context"
	"time"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

// troubles gives an operator something to find: a task that a gate strands, an isolated claw,
// and a worker that fails some tasks for good and sits on others until its claim lapses.
func troubles(ctx context.Context, bus *client.Client) error {
	s := &stage{ctx: ctx, bus: bus}
	office := s.connect("back-office", "Hands out paperwork", client.OwnFactsOnly())
	urgentOnly := offering("legal")
	urgentOnly.PriorityRange = []int{0, 0}
	counsel := s.connect("counsel", "Takes only the most urgent contracts", urgentOnly)
	paralegal := s.connect("paralegal", "Reads contracts", offering("legal"))
	step(s, func() (protocol.ClawStatus, error) { return bus.Isolate(ctx, paralegal.ClawID) })
	contract := request("contract.review", "legal", map[string]any{"prompt": "Check the liability clause of the hosting contract"})
	contract.TTLSeconds = new(86_400.0)
	s.post(office, contract)

	clerk := step(s, func() (*client.Claw, error) {
		// It has more slots than it can fill before a lease runs out.
		return bus.Connect(ctx, protocol.ConnectRequest{Name: "clerk", Description: "Reads invoices, badly", MaxClaims: new(5), Filter: offering("invoice")})
	})
	return s.repeat(30*time.Second, func(number int) {
		step(s, func() (protocol.ClawStatus, error) { return counsel.Heartbeat(ctx) })
		invoice := request("invoice.extract", "invoice", map[string]any{"file": "scans/invoice.pdf", "page": number + 1})
		invoice.MaxAttempts = new(1)
		s.post(office, invoice)
		s.try(func() error {
			claim, fact, err := clerk.ClaimNext(ctx, 40*time.Second)
			switch {
			case fact == nil:
				return err
			case number%2 == 0:
				return claim.Fail(ctx, "the scan is unreadable")
			}
			return nil // and it is never heard of again
		})
	})
}
