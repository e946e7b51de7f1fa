package sdk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

func runGoWorker() int {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	bus, _ := client.FromEnv()
	var ready readiness
	ready.Add(len(goHandlers))
	workers, ctx := errgroup.WithContext(ctx)
	for capability, handler := range goHandlers {
		config := worker.Config{
			Name: capability, Filter: protocol.Filter{CapabilityOffer: []string{capability}},
			Concurrency: 2, Lease: lengthOf(os.Getenv("SCENARIO_LEASE")), Grace: time.Second, Log: slog.New(slog.NewTextHandler(&ready, nil)),
		}
		workers.Go(func() error { return worker.Run(ctx, bus, config, handler) })
	}
	ready.Wait()
	say("ready", "")
	if err := workers.Wait(); err != nil {
		say("failed", err.Error())
		return 1
	}
	return 0
}

// readiness counts down as the workers log that they have started.
type readiness struct{ sync.WaitGroup }

func (r *readiness) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("ready for work")) {
		r.Done()
	}
	return len(line), nil
}

func say(word, id string) { fmt.Fprintln(os.Stderr, word, id) }

func attemptOf(task *worker.Task) string { return fmt.Sprint("attempt ", task.Attempt) }

func lengthOf(seconds string) time.Duration {
	length, _ := time.ParseDuration(seconds + "s")
	return length
}

var goHandlers = map[string]worker.Handler{
	"echo": worker.HandlerFunc(func(_ context.Context, task *worker.Task) (protocol.JSON, error) {
		task.AttachFiles(task.Attachments...)
		return task.Payload, nil
	}),
	"sleep": worker.Typed(func(ctx context.Context, task *worker.Task, seconds string) (string, error) {
		say("started", task.ID)
		select {
		case <-time.After(lengthOf(seconds)):
		case <-ctx.Done():
			say("stopped", task.ID)
		}
		return attemptOf(task), ctx.Err()
	}),
	"block": worker.Typed(func(_ context.Context, task *worker.Task, seconds string) (string, error) {
		time.Sleep(lengthOf(seconds))
		return attemptOf(task), nil
	}),
	"fail": worker.Typed(func(_ context.Context, task *worker.Task, how string) (string, error) {
		if task.Attempt > 1 {
			return attemptOf(task), nil
		}
		err := errors.New("as asked")
		return "", map[string]error{"never": worker.Never(err), "later": worker.Later(err, time.Second), "throttled": worker.Throttled(err, time.Second), "error": err}[how]
	}),
	"typed": worker.Typed(func(_ context.Context, _ *worker.Task, in struct {
		Count int `json:"count"`
	}) (map[string]int, error) {
		return map[string]int{"double": 2 * in.Count}, nil
	}),
	"parent": worker.Typed(parent),
	"talk": worker.Typed(func(_ context.Context, task *worker.Task, _ string) (string, error) {
		task.Progress("thinking")
		fmt.Fprint(task, "one ")
		fmt.Fprint(task, "two")
		task.Spend(protocol.Usage{Model: "m", InputTokens: 10, OutputTokens: 5})
		return "one two", nil
	}),
	"copy": worker.Typed(func(ctx context.Context, task *worker.Task, _ string) (string, error) {
		for _, file := range task.Attachments {
			from, to := io.Pipe()
			go func() { to.CloseWithError(task.Bus.Download(ctx, file, to)) }()
			if err := task.Attach(ctx, file.Name, from); err != nil {
				return "", err
			}
		}
		return fmt.Sprint("copied ", len(task.Attachments)), nil
	}),
	"context": worker.Typed(func(_ context.Context, task *worker.Task, text string) (string, error) {
		var texts []string
		for _, turn := range task.History {
			texts = append(texts, payload.Text(turn.Asked), payload.Text(turn.Answered))
		}
		for _, input := range task.Inputs {
			texts = append(texts, payload.Text(input.Payload))
		}
		return strings.Join(append(texts, text), ", "), nil
	}),
	"fan": worker.Typed(func(ctx context.Context, task *worker.Task, count string) (string, error) {
		n, _ := strconv.Atoi(count)
		var asks errgroup.Group
		for i := range n {
			asks.Go(func() error {
				_, err := client.Call[string](ctx, task.Bus, "count", strconv.Itoa(i))
				return err
			})
		}
		return count, asks.Wait()
	}),
}

func parent(ctx context.Context, task *worker.Task, input string) (string, error) {
	a, firstErr := client.Call[string](ctx, task.Bus, "count", input)
	b, secondErr := client.Call[string](ctx, task.Bus, "count", input)
	paid, payErr := task.Once(ctx, "pay", func() (protocol.JSON, error) {
		say("paid", task.ID)
		return payload.OfText("paid"), nil
	})
	ok, err := task.Approve(ctx, "Go on?")
	return fmt.Sprintf("%s %s %s %s", a, b, payload.Text(paid), map[bool]string{true: "yes", false: "no"}[ok]), errors.Join(firstErr, secondErr, payErr, err)
}
