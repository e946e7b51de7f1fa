// Package demo plays three short stories on a bus, through its public API alone.
package demo

import (
	"context"
	"fmt"
	"io"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

// Play tells the stories. Each line reports what the bus really answered.
func Play(ctx context.Context, bus *client.Client, out io.Writer) error {
	for i, story := range []struct {
		title string
		play  func(*stage)
	}{
		{"A code review: two reviewers hear of it, and one wins", codeReview},
		{"An incident: everyone hears, and one analyst traces it", incident},
		{"A diagnosis: from asserted to consensus to contested", diagnosis},
	} {
		fmt.Fprintf(out, "\n%d. %s\n", i+1, story.title)
		s := &stage{ctx: ctx, bus: bus, out: out}
		story.play(s)
		for _, a := range s.actors {
			a.events.Close()
		}
		if s.err != nil {
			return fmt.Errorf("story %d: %w", i+1, s.err)
		}
	}
	return nil
}

// A stage holds a story's actors. After the first error its steps do nothing, so a story reads straight down.
type stage struct {
	ctx    context.Context
	bus    *client.Client
	out    io.Writer
	actors []*actor
	err    error
}

type actor struct {
	*client.Claw
	events *client.Events
}

// step runs unless the story has failed.
func step[T any](s *stage, do func() (T, error)) (result T) {
	if s.err == nil {
		result, s.err = do()
	}
	return result
}

func (s *stage) say(a *actor, format string, args ...any) {
	if s.err == nil {
		fmt.Fprintf(s.out, "   %-11s %s\n", a.Name, fmt.Sprintf(format, args...))
	}
}

func (s *stage) join(name string, filter protocol.Filter) *actor {
	a := new(actor)
	a.Claw = step(s, func() (*client.Claw, error) {
		return s.bus.Connect(s.ctx, protocol.ConnectRequest{Name: name, Filter: filter})
	})
	if a.events = step(s, func() (*client.Events, error) { return a.Subscribe(s.ctx) }); s.err == nil {
		s.actors = append(s.actors, a)
	}
	return a
}

func (s *stage) publish(a *actor, d protocol.Draft) (id string) {
	if fact := step(s, func() (*protocol.Fact, error) { return a.Publish(s.ctx, d) }); s.err == nil {
		s.say(a, "publishes %s %s", fact.Type, fact.Payload)
		return fact.ID
	}
	return ""
}

// hear waits for an event about a fact of the type, and returns that fact.
func (s *stage) hear(a *actor, eventType protocol.EventType, factType string) protocol.Fact {
	for s.err == nil {
		if e := step(s, func() (protocol.Event, error) { return a.events.Next(s.ctx) }); e.Type == eventType && e.Fact.Type == factType {
			return *e.Fact
		}
	}
	return protocol.Fact{}
}
