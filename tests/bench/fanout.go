package main

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"factbus/shared/protocol"
)

// A broadcaster subscribes a number of listeners, each of which gives every payload to heard, and returns how to publish one.
// They listen until ctx ends.
type broadcaster func(ctx context.Context, server *process, listeners int, heard func(payload []byte)) (publish func(payload string))

// fanOut measures the time from the start of a publish until each subscriber has decoded it. One fact is under way at a time.
func fanOut() {
	compare(
		[]shape{{clients: 10, bytes: 512}, {clients: 100, bytes: 512}, {clients: 1000, bytes: 512}, {clients: 1000, bytes: 4 << 10}, {clients: 100, bytes: 32 << 10}},
		peer{name: "factbus", measure: delay(startFactbus, factbusBroadcast)},
		peer{name: "JetStream", measure: delay(startJetStream, jetStreamBroadcast)},
	).print("publish to subscriber, p99 in ms", 2)
}

func delay(start func() *process, subscribe broadcaster) func(shape) float64 {
	return func(s shape) float64 {
		server := start()
		defer server.remove()
		ctx, end := context.WithCancel(context.Background())
		defer end()
		receipts, payload := make(chan time.Time, s.clients), payloads(s.bytes)
		publish := subscribe(ctx, server, s.clients, func(payload []byte) {
			decode[textPart](payload)
			receipts <- time.Now()
		})
		var delays []float64
		for begin := time.Now(); time.Since(begin) < *duration*5/4 || len(delays) == 0; time.Sleep(time.Millisecond) {
			sent := time.Now()
			publish(payload())
			for range s.clients {
				if heard := <-receipts; sent.Sub(begin) > *duration/4 {
					delays = append(delays, heard.Sub(sent).Seconds()*1000)
				}
			}
		}
		return percentile(delays, 99)
	}
}

func factbusBroadcast(ctx context.Context, server *process, listeners int, heard func([]byte)) func(string) {
	bus := dialFactbus(server, "")
	for range listeners {
		listener := must(bus.Connect(ctx, protocol.ConnectRequest{Name: "listener", Filter: protocol.Filter{TypePatterns: []string{"news"}}}))
		events := must(listener.Subscribe(ctx))
		go func() {
			for event := range events.C {
				if event.Type == protocol.FactAvailable {
					heard(event.Fact.Payload)
				}
			}
		}()
	}
	publisher := must(bus.Connect(ctx, protocol.ConnectRequest{Name: "publisher"}))
	return func(payload string) {
		must(publisher.Publish(ctx, protocol.Draft{Type: "news", Mode: protocol.Broadcast, Payload: []byte(payload)}))
	}
}

// jetStreamBroadcast gives each listener an ordered consumer, which hears of a message only once it is stored.
func jetStreamBroadcast(ctx context.Context, server *process, listeners int, heard func([]byte)) func(string) {
	publisher := dialJetStream(server)
	createStream(publisher, jetstream.LimitsPolicy)
	for range listeners {
		consumer := must(dialJetStream(server).OrderedConsumer(ctx, "facts", jetstream.OrderedConsumerConfig{}))
		context.AfterFunc(ctx, must(consumer.Consume(func(message jetstream.Msg) { heard(message.Data()) })).Stop)
	}
	return func(payload string) { must(publisher.Publish(ctx, "facts", []byte(payload))) }
}
