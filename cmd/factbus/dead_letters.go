package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

func deadLettersCommand() *cobra.Command {
	var s search
	cmd := &cobra.Command{
		Use:     "dead-letters [TYPE]",
		Aliases: []string{"dead", "dead-letter"},
		Short:   "List the tasks that died undone (admin)",
		Example: "  factbus dead-letters 'invoice.*'",
	}
	s.addFlags(cmd)
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		return s.run(cmd, args, bus.DeadLetters, func(cmd *cobra.Command, facts []*protocol.Fact) error {
			return printList(cmd, facts, "There are no dead letters.", "ID TYPE REASON ATTEMPTS DIED ERROR", func(f *protocol.Fact) []string {
				return []string{f.ID, f.Type, string(f.DeadReason), fmt.Sprint(f.Attempt), age(f.StateSince) + " ago", f.LastError}
			})
		})
	})
}

func redispatchCommand() *cobra.Command {
	return orderCommand((*client.Client).Redispatch, &cobra.Command{
		Use:     "redispatch ID...",
		Short:   "Give dead tasks their attempts anew (admin)",
		Example: "  factbus redispatch $(factbus dead-letters --json | jq -r '.[].fact_id')",
	})
}

func cancelCommand() *cobra.Command {
	return orderCommand((*client.Client).Cancel, &cobra.Command{
		Use:     "cancel ID...",
		Short:   "Cancel tasks and their unfinished descendants (admin)",
		Example: "  factbus cancel 7h3kq0c9m2xw4vbn8d1e",
	})
}

// orderCommand gives an order about each fact named. One that is refused holds up no other.
func orderCommand(order func(*client.Client, context.Context, string) (protocol.Receipt, error), cmd *cobra.Command) *cobra.Command {
	cmd.Args = takes(1, -1)
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, ids []string, bus *client.Client) (failures error) {
		var receipts []protocol.Receipt
		for _, id := range ids {
			receipt, err := order(bus, cmd.Context(), id)
			if failures = errors.Join(failures, err); err == nil {
				receipts = append(receipts, receipt)
			}
		}
		return errors.Join(failures, printList(cmd, receipts, "Nothing was changed.", "ID STATE", func(r protocol.Receipt) []string {
			return []string{r.FactID, string(r.State)}
		}))
	})
}
