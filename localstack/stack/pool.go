package stack

import (
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"factbus/infra/template"
)

const (
	mostInstances = 24 // of one function; further calls wait
	mostPayload   = 6 << 20
)

// Invocation is one call of a function, with the calls that it made.
type Invocation struct {
	Function  string
	Event     []byte
	ColdStart time.Duration // from the start of its process until that asked for work; 0 if it was warm
	Calls     []*Call       // without those of a cold start

	deadline time.Time
	answer   chan outcome
}

type outcome struct {
	payload []byte
	failed  bool
}

// Invoke calls a function by the name of its folder, and decodes its answer unless that is nil.
func (s *Stack) Invoke(name string, event, answer any) error {
	return s.pools[s.Functions[name].ID].invoke(event, answer)
}

// A pool is the processes of one function. As on Lambda, each takes one call at a time.
type pool struct {
	stack    *Stack
	function *template.Function
	room     chan struct{}

	mu   sync.Mutex
	idle []*instance
}

func (p *pool) invoke(event, answer any) (err error) {
	call := &Invocation{Function: p.function.Name, answer: make(chan outcome, 1)}
	if call.Event, err = json.Marshal(event); err != nil {
		return err
	}
	p.room <- struct{}{}
	defer func() { <-p.room }()
	in := p.take()
	if in == nil {
		if in, call.ColdStart, err = p.start(); err != nil {
			return err
		}
	}
	result, err := in.run(call)
	if err != nil {
		return err
	}
	p.mu.Lock()
	p.idle = append(p.idle, in)
	p.mu.Unlock()
	if observe := p.stack.options.Observe; observe != nil {
		observe(call)
	}
	switch {
	case result.failed:
		return fmt.Errorf("%s failed: %s", call.Function, result.payload)
	case len(result.payload) > mostPayload:
		return fmt.Errorf("%s answered with %d bytes, which is more than Lambda takes", call.Function, len(result.payload))
	case answer == nil:
		return nil
	}
	return json.Unmarshal(result.payload, answer)
}

func (p *pool) take() (in *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		in, p.idle = p.idle[last], p.idle[:last]
	}
	return in
}
