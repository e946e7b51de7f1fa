// Measure is the Go member of the mixed team.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"factbus/shared/client"
	"factbus/shared/worker"
)

type size struct {
	Words int `json:"words"`
}

func measure(_ context.Context, _ *worker.Task, text string) (size, error) {
	return size{Words: len(strings.Fields(text))}, nil
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	bus, err := client.FromEnv()
	if err == nil {
		err = worker.Serve(ctx, bus, "measure", measure)
	}
	if stop(); err != nil {
		log.Fatal(err)
	}
}
