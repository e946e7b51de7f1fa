package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"factbus/localstack/stack"
	"factbus/tests/conformance/wire"
)

// coolOff is long enough for a function to forget what it has cached, so that the figures hold for a quiet bus too.
const coolOff = 1100 * time.Millisecond

// overlap holds each query and post for so long that those which were sent together are seen together, even on a busy machine.
const overlap = 25 * time.Millisecond

// A run drives the stack one operation at a time. After an error it does nothing more.
type run struct {
	stack *stack.Stack
	meter meter
	err   error
	began map[string]time.Time // when each function was last called
}

// step measures an action that calls one function.
func (r *run) step(function string, action func()) cost {
	return r.meter.bill(r.record(function, action))
}

func (r *run) record(function string, action func()) (invocations []*stack.Invocation) {
	if r.err == nil {
		time.Sleep(time.Until(r.began[function].Add(coolOff)))
		action()
	}
	if r.err == nil {
		invocations, r.err = r.meter.collect(function)
		r.began[function] = time.Now()
	}
	return invocations
}

func (r *run) call(function, method, path string, body any) (answer wire.Obj, c cost) {
	c = r.step(function, func() {
		reply, err := wire.Do(method, r.stack.BusURL(r.stack.AgentKey)+path, body)
		if answer, r.err = reply.Obj(), err; err == nil && (reply.Status >= http.StatusBadRequest || bytes.Contains(reply.Body, []byte(`"error":`))) {
			r.err = fmt.Errorf("%s %s: %s", method, path, reply.Body)
		}
	})
	return answer, c
}

// sweepOf measures what a sweep does about some facts, apart from what it does each minute anyway.
func (r *run) sweepOf(facts []any) cost {
	namesNone := func(text []byte) bool {
		return !slices.ContainsFunc(facts, func(id any) bool { return bytes.Contains(text, fmt.Append(nil, id)) })
	}
	invocations := slices.DeleteFunc(r.record("sweeper", r.sweep), func(call *stack.Invocation) bool {
		return call.Function == "fanout" && namesNone(call.Event)
	})
	for _, invocation := range invocations {
		if invocation.Function == "sweeper" {
			invocation.Calls = slices.DeleteFunc(invocation.Calls, func(call *stack.Call) bool { return namesNone(call.Request) })
		}
	}
	c := r.meter.bill(invocations)
	c.own.lambdaCalls = 0
	return c
}

func (r *run) sweep() { r.err = r.stack.Invoke("sweeper", struct{}{}, nil) }

// measure starts a stack whose facts are kept for a second, so that their removal can be seen too.
func measure() (*report, error) {
	r := &run{meter: meter{table: table{}}, began: map[string]time.Time{}}
	var err error
	if r.stack, err = stack.Start(stack.Options{NoSweeper: true, Observe: r.meter.observe, Parameters: map[string]string{"KeepFacts": "1s"}}); err != nil {
		return nil, err
	}
	r.stack.Intercept(func(call *stack.Call, forward func()) {
		if call.Operation == "Query" || call.Socket != "" {
			time.Sleep(overlap)
		}
		forward()
	})
	r.meter.functions = r.stack.Functions
	found := r.scenario()
	err = errors.Join(r.err, r.stack.Stop())
	found.coldStarts = slices.Sorted(slices.Values(r.meter.coldStarts))
	return found, err
}
