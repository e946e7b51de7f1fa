package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/refusal"
)

// remote is the running bus that a command talks to.
type remote struct{ url, key string }

// addFlags takes no defaults from the environment, since help would print the key.
func (r *remote) addFlags(cmd *cobra.Command) {
	cmd.PersistentFlags().StringVar(&r.url, "url", "", "the bus's `URL` (default $FACTBUS_URL, or http://"+client.DefaultAddress+")")
	cmd.PersistentFlags().StringVar(&r.key, "key", "", "a `key`, unless the URL holds one (default $FACTBUS_KEY)")
}

// client tells at once of a bus that is not there, and yet rides out the restart of one that was.
func (r *remote) client() (*client.Client, error) {
	c, err := client.New(cmp.Or(r.url, os.Getenv("FACTBUS_URL"), "http://"+client.DefaultAddress), cmp.Or(r.key, os.Getenv("FACTBUS_KEY")))
	if err == nil {
		c.FirstPatience = 0
	}
	return c, err
}

type remoteAction func(cmd *cobra.Command, args []string, bus *client.Client) error

// onBus makes a command one that talks to a running bus.
func onBus(cmd *cobra.Command, action remoteAction) *cobra.Command {
	var r remote
	r.addFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		bus, err := r.client()
		if err != nil {
			return err
		}
		return withAdvice(action(cmd, args, bus.AsHolderOf(enclosingTask(bus), enclosingAttempt(bus))))
	}
	return cmd
}

// withAdvice adds what to do next, where the bus could not have known.
func withAdvice(err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return errInterrupted
	case errors.Is(err, client.ErrAway):
		return fmt.Errorf("%w\nStart one with `factbus serve`, or name yours with --url or FACTBUS_URL", err)
	case refusal.CodeOf(err) == refusal.BadKey:
		return fmt.Errorf("%w\nGive a key with FACTBUS_KEY or --key; an admin makes one with `factbus keys create`", err)
	}
	return err
}

// enclosingTask is the task whose worker started this program, if that is on the same bus.
func enclosingTask(bus *client.Client) string {
	if theirs, err := client.New(os.Getenv("FACTBUS_URL"), ""); err != nil || theirs.URL() != bus.URL() {
		return ""
	}
	return os.Getenv("FACTBUS_FACT_ID")
}

// enclosingAttempt is 0 unless the program also has its worker's key, with which that task is held.
func enclosingAttempt(bus *client.Client) int {
	if enclosingTask(bus) == "" || bus.Key() != os.Getenv("FACTBUS_KEY") {
		return 0
	}
	attempt, _ := strconv.Atoi(os.Getenv("FACTBUS_ATTEMPT")) // 0 if it is not set
	return attempt
}
