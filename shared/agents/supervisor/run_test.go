package supervisor_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"factbus/shared/agents/plan"
	"factbus/shared/agents/supervisor"
	"factbus/shared/client"
	"factbus/shared/core/rules"
	"factbus/shared/host/server"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/tests/harness/drive"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A crew is a real bus in this process, on which the test plays every worker.
type crew struct {
	t    *testing.T
	bus  *client.Client
	claw *client.Claw
}

func newCrew(t *testing.T) crew {
	s := must(server.Start(t.Context(), server.Config{Listen: "127.0.0.1:0", Storage: server.Storage{Dir: t.TempDir()}, Policy: rules.DefaultPolicy()}))
	stopped := make(chan error)
	go func() { stopped <- s.Run(t.Context()) }()
	t.Cleanup(func() { must(0, <-stopped) })
	bus := must(client.New(s.URL, ""))
	offer := protocol.Filter{CapabilityOffer: []string{"do", "review"}}
	return crew{t, bus, must(bus.Connect(t.Context(), protocol.ConnectRequest{Name: "crew", Filter: offer}))}
}

// take claims the next task, which must hold a text.
func (c crew) take(text string) client.Claim {
	c.t.Helper()
	var claim client.Claim
	var task *protocol.Fact
	var err error
	drive.Eventually(c.t, "a task is published", func() bool {
		claim, task, err = c.claw.ClaimNext(c.t.Context(), 0)
		return task != nil || err != nil
	})
	if task == nil || !strings.Contains(string(task.Payload), text) {
		c.t.Fatalf("got %+v and %v, want a task that holds %q", task, err, text)
	}
	return claim
}

func (c crew) answer(claim client.Claim, text string) {
	must(claim.Resolve(c.t.Context(), protocol.Draft{Type: "result", Mode: protocol.Broadcast, Payload: payload.OfText(text)}))
}

func (c crew) start(reviewer string) *supervisor.Run {
	p := plan.Plan{Reviewer: reviewer, Writer: plan.Nobody, Retries: new(1), Steps: []plan.Step{
		{ID: "dig", Capability: "do", Task: "dig a hole"},
		{ID: "plant", Capability: "do", Task: "plant a tree", Needs: []string{"dig"}},
	}}
	return must(supervisor.Start(c.t.Context(), c.bus, p.Or(plan.Defaults()), protocol.Draft{}))
}

func finishing(ctx context.Context, run *supervisor.Run) (outcome func() (string, error)) {
	var answer string
	ended := make(chan error, 1)
	go func() {
		result, err := run.Finish(ctx)
		if err == nil {
			answer = payload.Text(result.Payload)
		}
		ended <- err
	}()
	return func() (string, error) {
		err := <-ended
		return answer, err
	}
}

func TestAResumedRunAsksForNoWorkTwice(t *testing.T) {
	c := newCrew(t)
	run := c.start(plan.Nobody)
	ctx, interrupt := context.WithCancel(t.Context())
	outcome := finishing(ctx, run)
	c.answer(c.take("dig a hole"), "a hole")
	planting := c.take("plant a tree")
	interrupt()
	if _, err := outcome(); !errors.Is(err, context.Canceled) {
		t.Fatalf("the first session ended with %v", err)
	}

	outcome = finishing(t.Context(), must(supervisor.Resume(t.Context(), c.bus, run.ID)))
	c.answer(planting, "a tree")
	answer, err := outcome()
	if steps := must(client.Collect(c.bus.Query(t.Context(), protocol.Query{Type: "run.step"}), -1)); answer != "a tree" || len(steps) != 2 {
		t.Errorf("got %q and %v after %d tasks, want the last step's result after 2", answer, err, len(steps))
	}
}

func TestAStepThatIsRejectedTooOftenFailsTheRunForGood(t *testing.T) {
	c := newCrew(t)
	run := c.start("review")
	outcome := finishing(t.Context(), run)
	c.answer(c.take("dig a hole"), "a hole")
	c.answer(c.take("dig a hole"), `{"approved": true}`)
	c.answer(c.take("plant a tree"), "a bush")
	c.answer(c.take("plant a tree"), `{"approved": false, "reasons": "too short"}`)
	c.answer(c.take("too short"), "a hedge")
	c.answer(c.take("plant a tree"), `{"approved": false, "reasons": "too wide"}`)

	_, first := outcome()
	_, resumed := must(supervisor.Resume(t.Context(), c.bus, run.ID)).Finish(t.Context())
	for _, err := range []error{first, resumed} {
		failed, ok := errors.AsType[*supervisor.Failure](err)
		if !ok || !strings.Contains(failed.Reason, "too wide") || len(failed.Succeeded) != 1 || failed.Succeeded[0].Name != "dig" {
			t.Errorf("got %#v, want a failure with the last reasons and the step that passed", err)
		}
	}
}
