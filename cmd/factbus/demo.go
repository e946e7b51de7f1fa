package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/agents/demo"
	"factbus/shared/client"
	"factbus/shared/core/rules"
	"factbus/shared/host/server"
)

func demoCommand() *cobra.Command {
	var live bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Start a bus of its own and play three short stories on it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			play := tellStories
			if live {
				play = runFleet
			}
			dir, err := os.MkdirTemp("", "factbus-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			policy := rules.DefaultPolicy()
			policy.KeepFacts = time.Hour // however long it is left running
			// The bus outlasts an interrupt, so that the claws can leave in good order.
			ctx, stop := context.WithCancel(context.WithoutCancel(cmd.Context()))
			defer stop()
			bus, err := server.Start(ctx, server.Config{Listen: "127.0.0.1:0", Storage: server.Storage{Dir: dir}, Policy: policy})
			if err != nil {
				return err
			}
			stopped := make(chan error)
			go func() { stopped <- bus.Run(ctx) }()

			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "A bus for this demo is running at %s\n", bus.URL)
			c, err := client.New(bus.URL, "")
			if err == nil {
				err = play(cmd.Context(), c, out)
			}
			stop()
			if err = errors.Join(err, <-stopped); err == nil {
				fmt.Fprintln(out, "\nThat is the end. To run a bus of your own: factbus serve")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&live, "live", false, "stay up with a busy fleet, to look at in the dashboard")
	return cmd
}

func tellStories(ctx context.Context, bus *client.Client, out io.Writer) error {
	ctx, stop := context.WithTimeout(ctx, time.Minute)
	defer stop()
	if err := demo.Play(ctx, bus, out); err != nil {
		return err
	}
	fmt.Fprintln(out, "\nTo watch a busy fleet in the dashboard: factbus demo --live")
	return nil
}

func runFleet(ctx context.Context, bus *client.Client, out io.Writer) error {
	fmt.Fprintf(out, "\nA fleet is at work on it. Open the dashboard:\n\n  %s/#/?range=5m\n\nCtrl-C stops it, and its data goes.\n", bus.URL())
	return demo.Fleet(ctx, bus)
}
