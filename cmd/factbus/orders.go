package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"factbus/shared/agents/supervisor"
	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func redispatchCommand() *cobra.Command {
	var s selection
	cmd := &cobra.Command{
		Use:   "redispatch [ID...]",
		Short: "Give dead tasks their attempts anew (admin)",
		Long: `Give dead tasks their attempts anew. A filter leaves out the cancelled ones, unless --reason names them.
A run redoes only what failed. One that ` + "`factbus run`" + ` began is carried on by this command.`,
		Example: "  factbus redispatch 7h3kq0c9m2xw4vbn8d1e\n  factbus redispatch --capability label --reason attempts_exhausted",
	}
	s.addFlags(cmd)
	cmd.Flags().StringVar(&s.reason, "reason", "", "all that died for this `reason`")
	return onBus(cmd, func(cmd *cobra.Command, ids []string, bus *client.Client) error {
		ctx := cmd.Context()
		if s.reason != "" && !slices.Contains(protocol.Reasons, protocol.Reason(s.reason)) {
			return fmt.Errorf("--reason must be one of %v", protocol.Reasons)
		}
		dead, err := s.facts(ctx, bus, ids, func(q protocol.Query) ([]*protocol.Fact, error) {
			return keep(bus.DeadLetters(ctx, q), func(f *protocol.Fact) bool {
				return string(f.DeadReason) == s.reason || s.reason == "" && f.DeadReason != protocol.Cancelled
			})
		})
		if err != nil {
			return err
		}
		if s.dryRun {
			return printFacts(cmd, dead)
		}
		revived := map[string]bool{}
		err = orderEach(cmd, idsOf(dead), func(id string) (protocol.Receipt, error) {
			receipt, err := bus.Redispatch(ctx, id)
			revived[id] = err == nil
			return receipt, err
		})
		for _, f := range dead {
			if revived[f.ID] && supervisor.IsRoot(f) {
				err = errors.Join(err, carryOnRun(cmd, bus, f.ID))
			}
		}
		return err
	})
}

func cancelCommand() *cobra.Command {
	var s selection
	cmd := &cobra.Command{
		Use:     "cancel [ID...]",
		Short:   "Cancel tasks and their unfinished descendants",
		Long:    "Cancel tasks or questions, and their unfinished descendants. An agent key cancels what it began with ask, publish or run, and an admin key anybody's.",
		Example: "  factbus cancel 7h3kq0c9m2xw4vbn8d1e\n  factbus cancel --capability label --state published",
	}
	s.addFlags(cmd)
	cmd.Flags().StringVar((*string)(&s.filter.State), "state", "", "all in this work `state`")
	unfinished := []protocol.State{protocol.Created, protocol.Published, protocol.Claimed} // in the order of a task's life, so that none slips through
	offerChoices(cmd, "state", unfinished)
	return onBus(cmd, func(cmd *cobra.Command, ids []string, bus *client.Client) error {
		ctx := cmd.Context()
		if s.filter.State != "" && !slices.Contains(unfinished, s.filter.State) {
			return fmt.Errorf("--state must be one of %v", unfinished)
		}
		chosen, err := s.facts(ctx, bus, ids, func(q protocol.Query) (all []*protocol.Fact, _ error) {
			for _, q.State = range unfinished {
				if q.State != cmp.Or(s.filter.State, q.State) {
					continue
				}
				some, err := keep(bus.Query(ctx, q), func(f *protocol.Fact) bool { return f.IsTask() || f.Question != nil })
				if all = append(all, some...); err != nil {
					return nil, err
				}
			}
			return all, nil
		})
		if err != nil {
			return err
		}
		if s.dryRun {
			return printFacts(cmd, chosen)
		}
		return orderEach(cmd, idsOf(chosen), func(id string) (protocol.Receipt, error) {
			receipt, err := cancelFact(ctx, bus, id)
			if len(ids) == 0 && refusal.CodeOf(err) == refusal.WrongState { // it has ended since it was listed
				return protocol.Receipt{}, nil
			}
			return receipt, err
		})
	})
}

// orderEach gives an order about each fact named. One that is refused holds up no other.
func orderEach(cmd *cobra.Command, ids []string, order func(id string) (protocol.Receipt, error)) error {
	var receipts []protocol.Receipt
	var failures []error
	for _, id := range ids {
		if receipt, err := order(id); err != nil {
			failures = append(failures, err)
		} else if receipt.FactID != "" {
			receipts = append(receipts, receipt)
		}
	}
	return errors.Join(append(failures, printList(cmd, receipts, "Nothing was changed.", "ID STATE", func(r protocol.Receipt) []string {
		return []string{r.FactID, string(r.State)}
	}))...)
}
