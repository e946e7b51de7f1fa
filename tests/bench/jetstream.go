package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	natsclient "github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

func startJetStream() *process {
	p := newProcess()
	config := filepath.Join(p.dir, "nats.conf")
	check(os.WriteFile(config, fmt.Appendf(nil, "listen: %q\njetstream { store_dir: %q, sync_interval: always }\n", p.address, p.dir), 0o600))
	return p.start(*nats, "--config", config)
}

func dialJetStream(server *process) jetstream.JetStream {
	quiet := natsclient.ErrorHandler(func(*natsclient.Conn, *natsclient.Subscription, error) {}) // its server is killed at the end
	return must(jetstream.New(must(natsclient.Connect(server.address, natsclient.NoReconnect(), quiet))))
}

func createStream(js jetstream.JetStream, retention jetstream.RetentionPolicy) jetstream.Stream {
	config := jetstream.StreamConfig{Name: "facts", Subjects: []string{"facts"}, Storage: jetstream.FileStorage, Retention: retention}
	return must(js.CreateStream(context.Background(), config))
}

// jetStreamClients publish to a work queue, fetch from it, and wait for the server to confirm the ack.
func jetStreamClients(server *process, s shape) (clients []load) {
	ctx := context.Background()
	stream := createStream(dialJetStream(server), jetstream.WorkQueuePolicy)
	must(stream.CreateConsumer(ctx, jetstream.ConsumerConfig{Durable: "workers", AckPolicy: jetstream.AckExplicitPolicy}))
	for range s.clients {
		js, payload := dialJetStream(server), payloads(s.bytes)
		consumer := must(js.Consumer(ctx, "facts", "workers"))
		clients = append(clients, func() int {
			must(js.Publish(ctx, "facts", []byte(payload())))
			task := must(consumer.Next())
			decode[textPart](task.Data())
			check(task.DoubleAck(ctx))
			return 1
		})
	}
	return clients
}
