package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func redispatchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "redispatch ID...",
		Short:   "Give dead tasks their attempts anew (admin)",
		Example: "  factbus redispatch $(factbus dead-letters --limit 0 --json | jq -r '.[].fact_id')",
		Args:    takes(1, -1),
	}
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, ids []string, bus *client.Client) error {
		ids, err := oldestFirst(cmd.Context(), bus, ids)
		if err != nil {
			return err
		}
		return orderEach(cmd, ids, func(id string) (protocol.Receipt, error) { return bus.Redispatch(cmd.Context(), id) })
	})
}

// oldestFirst puts each fact after those that it waits for, which were all published before it, and names it once.
func oldestFirst(ctx context.Context, bus *client.Client, ids []string) ([]string, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	sequence := map[string]int64{}
	for _, id := range ids {
		if f, err := bus.Fact(ctx, id); err == nil {
			sequence[id] = f.Sequence
		} else if refusal.CodeOf(err) == "" { // a refusal is told when the order meets it
			return nil, err
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(sequence[a], sequence[b]) })
	return ids, nil
}

func cancelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cancel ID...",
		Short:   "Cancel tasks and their unfinished descendants",
		Long:    "Cancel tasks and their unfinished descendants. An agent key cancels what it began with ask, publish or run, and an admin key anybody's.",
		Example: "  factbus cancel 7h3kq0c9m2xw4vbn8d1e",
		Args:    takes(1, -1),
	}
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, ids []string, bus *client.Client) error {
		return orderEach(cmd, ids, func(id string) (protocol.Receipt, error) { return cancelFact(cmd.Context(), bus, id) })
	})
}

// orderEach gives an order about each fact named. One that is refused holds up no other.
func orderEach(cmd *cobra.Command, ids []string, order func(id string) (protocol.Receipt, error)) error {
	var receipts []protocol.Receipt
	var failures []error
	for _, id := range ids {
		if receipt, err := order(id); err != nil {
			failures = append(failures, err)
		} else {
			receipts = append(receipts, receipt)
		}
	}
	return errors.Join(append(failures, printList(cmd, receipts, "Nothing was changed.", "ID STATE", func(r protocol.Receipt) []string {
		return []string{r.FactID, string(r.State)}
	}))...)
}
