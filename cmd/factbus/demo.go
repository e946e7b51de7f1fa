package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/demo"
	"factbus/shared/rules"
	"factbus/shared/server"
)

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Start a bus of its own and play three short stories on it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.MkdirTemp("", "factbus-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			ctx, stop := context.WithTimeout(cmd.Context(), time.Minute)
			defer stop()
			bus, err := server.Start(ctx, server.Config{Listen: "127.0.0.1:0", Storage: server.Storage{Dir: dir}, Policy: rules.DefaultPolicy()})
			if err != nil {
				return err
			}
			stopped := make(chan error)
			go func() { stopped <- bus.Run(ctx) }()

			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "A bus for this demo is running at %s\n", bus.URL)
			c, err := client.New(bus.URL, "")
			if err == nil {
				err = demo.Play(ctx, c, out)
			}
			stop()
			if err = errors.Join(err, <-stopped); err == nil {
				fmt.Fprintln(out, "\nThat is the end. To run a bus of your own: factbus serve")
			}
			return err
		},
	}
}
