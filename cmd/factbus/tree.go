package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func treeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tree ID",
		Short:   "Show a fact and all that followed from it",
		Example: "  factbus tree 7h3kq0c9m2xw4vbn8d1e",
		Args:    takes(1, 1),
	}
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		facts, err := client.Collect(bus.Tree(cmd.Context(), args[0]), -1)
		if err != nil {
			return err
		}
		if wantsJSON(cmd) {
			return printJSON(cmd, facts)
		}
		t := tree{children: childrenOf(facts), names: map[string]string{}}
		for _, f := range facts {
			if f.ClaimedBy == nil || t.names[*f.ClaimedBy] != "" {
				continue
			}
			claw, err := bus.Claw(cmd.Context(), *f.ClaimedBy)
			if err != nil && refusal.CodeOf(err) != refusal.NotFound {
				return err
			}
			t.names[*f.ClaimedBy] = cmp.Or(claw.Name, *f.ClaimedBy)
		}
		t.print(cmd.OutOrStdout(), facts[0], "", "")
		if sum := describeUsage(t.usage(facts[0])); sum != "" {
			fmt.Fprintln(cmd.OutOrStdout(), "In all:", sum)
		}
		if budget := describeBudget(facts[0].Budget); budget != "" {
			fmt.Fprintln(cmd.OutOrStdout(), "Budget:", budget)
		}
		return nil
	})
}

type tree struct {
	children map[string][]*protocol.Fact
	names    map[string]string // of the holders; one that has retired goes by its id
}

// childrenOf hangs each fact on its nearest ancestor, since its parent may have been removed.
func childrenOf(facts []*protocol.Fact) map[string][]*protocol.Fact {
	children := map[string][]*protocol.Fact{}
	for _, f := range facts {
		children[f.ID] = nil
	}
	for _, f := range facts[1:] {
		for _, ancestor := range slices.Backward(f.CausationChain) {
			if siblings, kept := children[ancestor]; kept {
				children[ancestor] = append(siblings, f)
				break
			}
		}
	}
	return children
}

// usage sums a fact and all below it.
func (t tree) usage(f *protocol.Fact) protocol.Usage {
	sum := f.Usage
	for _, child := range t.children[f.ID] {
		sum = sum.Plus(t.usage(child))
	}
	return sum
}

func (t tree) print(out io.Writer, f *protocol.Fact, branch, indent string) {
	status := "  [" + stateOf(f) + "]"
	switch {
	case f.ClaimedBy != nil:
		status = fmt.Sprintf("  [%s by %s]", f.State, oneLine(t.names[*f.ClaimedBy], widestCell))
	case f.Kind == protocol.Resolution: // nobody is meant to claim it, so its state says nothing
		status = ""
	}
	if tokens := t.usage(f).Tokens(); tokens > 0 {
		status += fmt.Sprintf("  %d tokens", tokens)
	}
	fmt.Fprintf(out, "%s%s %s%s  %s\n", branch, f.ID, oneLine(f.Type, widestCell), status, oneLine(payload.Text(f.Payload), widestCell))
	for i, child := range t.children[f.ID] {
		if i < len(t.children[f.ID])-1 {
			t.print(out, child, indent+"├─ ", indent+"│  ")
		} else {
			t.print(out, child, indent+"└─ ", indent+"   ")
		}
	}
}
