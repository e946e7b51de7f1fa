package main

import (
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

// dialRedis opens one connection, which lasts for the round.
func dialRedis(r *round) *redis.Client {
	conn := redis.NewClient(&redis.Options{Addr: r.server.address, PoolSize: 1, ReadTimeout: -1, WriteTimeout: -1})
	check(conn.Ping(r.ctx).Err())
	r.atEnd(func() { _ = conn.Close() }) // which ends a blocked read
	return conn
}

// redisTeam has one stream for the tasks, and one for each caller's replies.
func redisTeam(r *round) func(int) caller {
	admin, fleet := dialRedis(r), r.fleet()
	check(admin.XGroupCreateMkStream(r.ctx, "facts", "workers", "0").Err())
	for i, slots := range fleet {
		conn := dialRedis(r)
		r.background.Go(func() { r.check(redisWorker(r, conn, fmt.Sprint(i), slots)) })
	}
	r.waitUntil(func() bool {
		return strings.Contains(must(admin.Info(r.ctx, "clients").Result()), fmt.Sprintf("\nblocked_clients:%d\r", len(fleet)))
	})
	return func(number int) caller {
		conn, replies, last := dialRedis(r), fmt.Sprint("replies.", number), "0"
		return func(payload []byte) []byte {
			check(conn.XAdd(r.ctx, &redis.XAddArgs{Stream: "facts", Values: []any{"reply", replies, "payload", payload}}).Err())
			reply := single(single(must(conn.XRead(r.ctx, &redis.XReadArgs{Streams: []string{replies, last}}).Result())).Messages)
			last = reply.ID
			return []byte(reply.Values["payload"].(string))
		}
	}
}

// redisWorker reads as many tasks as it has slots, and sends their replies and acks in one pipeline.
func redisWorker(r *round, conn *redis.Client, name string, slots int) error {
	read := &redis.XReadGroupArgs{Group: "workers", Consumer: name, Streams: []string{"facts", ">"}, Count: int64(slots)}
	for {
		streams, err := conn.XReadGroup(r.ctx, read).Result()
		if err != nil {
			return err
		}
		answers := conn.Pipeline()
		for _, task := range single(streams).Messages {
			answers.XAdd(r.ctx, &redis.XAddArgs{Stream: task.Values["reply"].(string), Values: []any{"payload", task.Values["payload"]}})
			answers.XAck(r.ctx, "facts", "workers", task.ID)
		}
		if _, err := answers.Exec(r.ctx); err != nil {
			return err
		}
	}
}
