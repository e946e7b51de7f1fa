package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A broadcaster subscribes a number of listeners, each of which calls heard for each message, and returns how to publish one.
type broadcaster func(server *process, listeners int, heard func()) (publish func(payload string))

// fanOut measures the time from the start of a publish to each subscriber's receipt. One fact is under way at a time.
func fanOut() {
	fmt.Printf("\n%-34s %9s %9s %12s\n", "publish to subscriber, p99 in ms", "factbus", "JetStream", "÷ JetStream")
	for _, listeners := range []int{10, 1000} {
		r := inTurns(delay(startFactbus, factbusBroadcast, listeners), delay(startJetStream, jetStreamBroadcast, listeners))
		fmt.Printf("%-34s %9.2f %9.2f %12.2f\n", fmt.Sprint(listeners, " subscribers"), r[0], r[1], r[0]/r[1])
	}
}

func delay(start func() *process, subscribe broadcaster, listeners int) func() float64 {
	return func() float64 {
		server := start()
		defer server.remove()
		receipts := make(chan time.Time, listeners)
		publish, payload := subscribe(server, listeners, func() { receipts <- time.Now() }), payloads(512)
		var delays []float64
		for begin := time.Now(); time.Since(begin) < *duration*5/4; time.Sleep(time.Millisecond) {
			sent := time.Now()
			publish(payload())
			for range listeners {
				if heard := <-receipts; sent.Sub(begin) > *duration/4 {
					delays = append(delays, heard.Sub(sent).Seconds()*1000)
				}
			}
		}
		return percentile(delays, 99)
	}
}

func factbusBroadcast(server *process, listeners int, heard func()) func(string) {
	for range listeners {
		conn := connect(server, `,"fact_type_patterns":["news"]`).subscribe()
		go func() {
			defer conn.CloseNow()
			for {
				_, frame, err := conn.Reader(context.Background())
				if err != nil {
					return
				}
				must(io.Copy(io.Discard, frame))
				heard()
			}
		}()
	}
	publisher := connect(server, "")
	return func(payload string) { publisher.publish(`"fact_type":"news","mode":"broadcast"`, payload) }
}

// jetStreamBroadcast gives each listener an ordered consumer, which hears of a message only once it is stored.
func jetStreamBroadcast(server *process, listeners int, heard func()) func(string) {
	ctx, publisher := context.Background(), dialJetStream(server)
	createStream(publisher, jetstream.LimitsPolicy)
	for range listeners {
		consumer := must(dialJetStream(server).OrderedConsumer(ctx, "facts", jetstream.OrderedConsumerConfig{}))
		must(consumer.Consume(func(jetstream.Msg) { heard() }))
	}
	return func(payload string) { must(publisher.Publish(ctx, "facts", []byte(payload))) }
}
