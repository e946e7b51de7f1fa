package main

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"
)

func startRedis() *process {
	p := newProcess()
	return p.start(*redisBin, "--bind", "127.0.0.1", "--port", p.port, "--dir", p.dir, "--save", "", "--appendonly", "yes", "--appendfsync", "always")
}

// redisClients run XADD, XREADGROUP and XACK. In a batch the adds are pipelined, and one read and one ack cover them all.
func redisClients(server *process, s shape) (clients []load) {
	ctx := context.Background()
	pool := redis.NewClient(&redis.Options{Addr: server.address, PoolSize: s.clients, ReadTimeout: -1, WriteTimeout: -1})
	check(pool.XGroupCreateMkStream(ctx, "facts", "workers", "0").Err())
	count := max(1, s.batch)
	for i := range s.clients {
		payload := payloads(s.bytes)
		read := &redis.XReadGroupArgs{Group: "workers", Consumer: fmt.Sprint(i), Streams: []string{"facts", ">"}, Count: int64(count)}
		clients = append(clients, func() int {
			adds := pool.Pipeline()
			for range count {
				adds.XAdd(ctx, &redis.XAddArgs{Stream: "facts", Values: []string{"payload", payload()}})
			}
			must(adds.Exec(ctx))
			var ids []string
			for _, message := range must(pool.XReadGroup(ctx, read).Result())[0].Messages {
				decode[textPart]([]byte(message.Values["payload"].(string)))
				ids = append(ids, message.ID)
			}
			return int(must(pool.XAck(ctx, "facts", "workers", ids...).Result()))
		})
	}
	return clients
}
