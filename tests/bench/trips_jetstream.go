package main

import (
	"fmt"

	natsclient "github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// jetStreamTeam has a work queue for the tasks, and a stream for the replies. That stream republishes each reply
// once it is stored, so a caller hears only of what is synced, and needs no consumer of its own.
func jetStreamTeam(r *round) func(int) caller {
	admin, fleet := dialJetStream(r.server), r.fleet()
	tasks := createStream(admin, jetstream.WorkQueuePolicy)
	must(admin.CreateStream(r.ctx, jetstream.StreamConfig{
		Name: "replies", Subjects: []string{"replies.*"}, Storage: jetstream.FileStorage,
		RePublish: &jetstream.RePublish{Source: "replies.*", Destination: "stored.{{wildcard(1)}}"},
	}))
	queue := must(tasks.CreateConsumer(r.ctx, jetstream.ConsumerConfig{Durable: "workers", AckPolicy: jetstream.AckExplicitPolicy, MaxWaiting: 4096}))
	for _, slots := range fleet {
		jetStreamWorker(r, slots)
	}
	r.waitUntil(func() bool { return must(queue.Info(r.ctx)).NumWaiting >= len(fleet) })
	return func(number int) caller {
		js := dialJetStream(r.server)
		replies := must(js.Conn().SubscribeSync(fmt.Sprint("stored.", number)))
		header := natsclient.Header{"Reply": {fmt.Sprint("replies.", number)}}
		return func(payload []byte) []byte {
			must(js.PublishMsg(r.ctx, &natsclient.Msg{Subject: "facts", Header: header, Data: payload}))
			return must(replies.NextMsgWithContext(r.ctx)).Data
		}
	}
}

// jetStreamWorker has one connection, and keeps a pull open for as many tasks as it has slots.
func jetStreamWorker(r *round, slots int) {
	js, busy := dialJetStream(r.server), make(chan struct{}, slots)
	pulling := must(must(js.Consumer(r.ctx, "facts", "workers")).Consume(func(task jetstream.Msg) {
		busy <- struct{}{}
		go func() {
			_, err := js.Publish(r.ctx, task.Headers().Get("Reply"), task.Data())
			r.check(err)
			r.check(task.DoubleAck(r.ctx))
			<-busy
		}()
	}, jetstream.PullMaxMessages(slots)))
	r.atEnd(pulling.Stop)
}
