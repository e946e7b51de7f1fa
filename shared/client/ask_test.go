package client_test

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

type counted struct{ connects atomic.Int32 }

func (c *counted) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Path == "/claws/connect" {
		c.connects.Add(1)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func TestAsksShareAClawAndACancelledOneLeavesNoTask(t *testing.T) {
	url, stop := startBus()
	defer stop()
	bus, _ := client.New(url, "")
	transport := new(counted)
	bus.HTTP = &http.Client{Transport: transport}

	answerer, _ := client.New(url, "")
	go func() {
		for t.Context().Err() == nil {
			for question, err := range answerer.Inbox(t.Context()) {
				if err == nil {
					_, _ = answerer.Answer(t.Context(), question.ID, protocol.AnswerRequest{Answer: "so"}) // the asker checks
				}
			}
			time.Sleep(5 * time.Millisecond)
		}
	}()
	for range 3 {
		if answer, err := bus.Question(t.Context(), "How?", protocol.Question{}); answer != "so" {
			t.Fatal(answer, err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := client.Call[string](ctx, bus, "nobody", "x"); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
	dead, _ := client.Collect(bus.Query(t.Context(), protocol.Query{State: protocol.Dead}), -1)
	if len(dead) != 1 || dead[0].DeadReason != protocol.Cancelled || transport.connects.Load() != 1 {
		t.Errorf("%d claws, and the dead are %v", transport.connects.Load(), dead)
	}
}
