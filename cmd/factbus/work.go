package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/agents/handlers"
	"factbus/shared/client"
	"factbus/shared/worker"
)

func workCommand() *cobra.Command {
	var config worker.Config
	var how handlerFlags
	cmd := &cobra.Command{
		Use:   "work [flags] [-- COMMAND...]",
		Short: "Make a command, an agent, a model or a webhook a worker",
		Long: `Take the tasks that match, and do each with a command, an agent, a model or a webhook.

A command reads the payload's text, or else its JSON, on standard input. What it prints is the result,
and an exit code other than 0 is a failure. It runs with no shell, and with FACTBUS_URL, FACTBUS_KEY,
FACTBUS_FACT_ID and FACTBUS_ATTEMPT set, so a "factbus ask" within it makes a child of the task.

On Ctrl-C or SIGTERM, running tasks have --grace to finish. A second signal hands them back at once.`,
		Example: `  factbus work --capability shout -- tr a-z A-Z
  factbus work --capability research --openclaw researcher --thinking low
  factbus work --capability summarize --chat http://localhost:11434/v1 --model llama3.2 --concurrency 4
  factbus work --type 'invoice.*' --webhook http://localhost:5678/webhook/invoices
  factbus work --a2a http://localhost:9999`,
	}
	flags := cmd.Flags()
	addFilterFlags(cmd, &config.Filter)
	how.add(cmd)
	flags.StringVar(&config.Name, "name", "", "the worker's `name` on the bus (default: the agent's, or its capabilities)")
	flags.StringVar(&config.Description, "description", "", "a `text` that tells others what it does")
	flags.IntVarP(&config.Concurrency, "concurrency", "n", 1, "the `number` of tasks to do at once")
	flags.Func("price", "what a million tokens cost, as `INPUT,OUTPUT`, for usage that comes with no cost", func(text string) (err error) {
		config.Price, err = parsePrice(text)
		return err
	})
	addTimeFlag(flags, &config.Timeout, "timeout", 15*time.Minute, "fail a task that takes longer than this `duration`; 0 for no limit")
	addTimeFlag(flags, &config.Lease, "lease", worker.DefaultLease, "the `duration` after which another worker gets a task if this one dies")
	addTimeFlag(flags, &config.Grace, "grace", 5*time.Second, "the `duration` for which running tasks may go on after a signal")
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		if config.Concurrency < 1 {
			return errors.New("--concurrency must be at least 1")
		}
		handler, err := how.handler(cmd, args, &config)
		if err != nil {
			return err
		}
		config.Name = cmp.Or(config.Name, oneLine(strings.Join(config.Filter.CapabilityOffer, "+"), 60), "worker")
		config.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
		config.Hurry = secondSignal(cmd.Context())
		defer handlers.Tidy()
		return worker.Run(cmd.Context(), bus, config, handler)
	})
}

// secondSignal closes on the signal after the one that ends ctx. A third ends the program.
func secondSignal(ctx context.Context) <-chan struct{} {
	signals, second := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		<-signals
		<-signals
		signal.Stop(signals)
		close(second)
	})
	return second
}
