package main

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"factbus/infra/template"
	"factbus/localstack/stack"
	"factbus/shared/core/records"
	"factbus/shared/store/dynamostore"
)

// An emulator cannot show how long Lambda bills. So that alone is assumed, from the calls that follow one another.
const (
	timeToCompute = 2 * time.Millisecond
	timeForACall  = 10 * time.Millisecond
)

// A cost is one operation's, with the fan-out that follows from it.
type cost struct {
	own, fanOut usage
	roundTrips  int // to DynamoDB, in sequence, before the answer
}

func (c cost) total() usage { return sum(c.own, c.fanOut) }

// meter records what the stack's functions do.
type meter struct {
	functions map[string]*template.Function
	table     table

	mu          sync.Mutex
	invocations []*stack.Invocation
	coldStarts  []time.Duration
	unannounced int // changes that the fan-out has yet to see
}

func (m *meter) observe(call *stack.Invocation) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.invocations = append(m.invocations, call)
	if call.ColdStart > 0 {
		m.coldStarts = append(m.coldStarts, call.ColdStart)
	}
	var stream struct{ Records []struct{} }
	_ = json.Unmarshal(call.Event, &stream) // other events have no records
	m.unannounced -= len(stream.Records)
	for _, sent := range call.Calls {
		for _, write := range sent.Writes() {
			isAnnounced := func(prefix string) bool { return strings.HasPrefix(write.Item.Key()+write.Key.Key(), prefix) }
			if sent.Status == http.StatusOK && slices.ContainsFunc(records.Announced, isAnnounced) {
				m.unannounced++
			}
		}
	}
}

// collect waits until a function has been called and the fan-out has seen all that it wrote.
func (m *meter) collect(function string) ([]*stack.Invocation, error) {
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		m.mu.Lock()
		all := m.invocations
		done := m.unannounced == 0 && slices.ContainsFunc(all, func(call *stack.Invocation) bool { return call.Function == function })
		if done {
			m.invocations = nil
		}
		m.mu.Unlock()
		if done {
			return all, nil
		}
	}
	return nil, errors.New("the stack did not come to rest after " + function)
}

func (m *meter) bill(invocations []*stack.Invocation) (c cost) {
	for _, invocation := range invocations {
		if used := m.usageOf(invocation); invocation.Function == "fanout" {
			c.fanOut = sum(c.fanOut, used)
		} else {
			c.own = sum(c.own, used)
			trips := inSequence(slices.DeleteFunc(slices.Clone(invocation.Calls), func(call *stack.Call) bool { return call.Socket != "" }))
			c.roundTrips += trips
		}
	}
	return c
}

func (m *meter) usageOf(invocation *stack.Invocation) usage {
	var event struct {
		HTTPMethod, Body string
		RequestContext   struct{ EventType string }
	}
	_ = json.Unmarshal(invocation.Event, &event) // the stack wrote it
	used := usage{lambdaCalls: 1}
	switch {
	case event.HTTPMethod != "":
		used.restRequests, used.edgeRequests = 1, 1
	case event.RequestContext.EventType == "CONNECT":
		used.edgeRequests, used.edgeCalls = 1, 1
	case event.RequestContext.EventType == "MESSAGE":
		used.messages = 1
	}
	for _, call := range invocation.Calls {
		if call.Operation == "PostToConnection" {
			used.messages += units(len(call.Request), 32<<10)
		} else {
			used.readUnits += readUnits(call)
			used.writeUnits += m.table.writeUnits(call)
		}
	}
	took := timeToCompute + time.Duration(inSequence(invocation.Calls))*timeForACall
	if used.messages > 0 && strings.Contains(event.Body, "subscribe") { // its catch-up waits for the indexes
		took += new(dynamostore.Store).Traits().IndexLag
	}
	megabytes, _ := m.functions[invocation.Function].MemorySize.Float64() // decoding has checked it
	used.gbSeconds = took.Seconds() * megabytes / 1024
	return used
}

// inSequence finds the longest chain of calls that each began after the one before had ended.
func inSequence(byEnd []*stack.Call) (steps int) {
	var ended time.Time
	for _, call := range byEnd {
		if call.Start.After(ended) {
			steps, ended = steps+1, call.End
		}
	}
	return steps
}
