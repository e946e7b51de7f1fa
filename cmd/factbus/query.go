package main

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

func queryCommand() *cobra.Command {
	var s search
	cmd := &cobra.Command{
		Use:   "query [TYPE]",
		Short: "List facts, newest first",
		Long:  "List facts, newest first. TYPE may be a glob.",
		Example: `  factbus query 'code.*' --state claimed
  factbus query --limit 0 --json | jq '.[].fact_id'`,
	}
	s.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar((*string)(&s.State), "state", "", "only in this work `state`")
	flags.StringVar(&s.SourceClawID, "source", "", "only from the claw with this `id`")
	flags.StringVar(&s.ClaimedBy, "claimed-by", "", "only those claimed by the claw with this `id`")
	flags.StringVar(&s.ParentID, "parent", "", "only the children of the fact with this `id`")
	flags.BoolVar(&s.ExcludeSuperseded, "exclude-superseded", false, "leave out superseded facts")
	addFractionFlag(flags, &s.MinConfidence, "min-confidence", "only of this `confidence` or more")
	offerChoices(cmd, "state", protocol.ListedStates)
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		return s.run(cmd, args, bus.Query, printFacts)
	})
}

// search is what query and dead-letters share.
type search struct {
	protocol.Query
	most int
}

func (s *search) addFlags(cmd *cobra.Command) {
	cmd.Args = takes(0, 1)
	cmd.Flags().StringVarP(&s.Type, "type", "t", "", "the same as TYPE: a type or a `glob`")
	cmd.Flags().IntVarP(&s.most, "limit", "L", 30, "the `number` of facts to list; 0 for all")
	addJSONFlag(cmd)
}

type lister func(context.Context, protocol.Query) iter.Seq2[*protocol.Fact, error]

func (s *search) run(cmd *cobra.Command, args []string, list lister, show func(*cobra.Command, []*protocol.Fact) error) error {
	if len(args) > 0 {
		s.Type = args[0]
	}
	wanted := s.most + 1 // one more tells whether any were left out
	s.Limit = new(min(wanted, protocol.MaxQueryLimit))
	switch {
	case s.most < 0:
		return errors.New("--limit must be 0, for all, or more")
	case s.most == 0:
		wanted, *s.Limit = -1, protocol.MaxQueryLimit
	}
	facts, err := client.Collect(list(cmd.Context(), s.Query), wanted)
	if err != nil {
		return err
	}
	if len(facts) == wanted {
		facts = facts[:s.most]
		defer fmt.Fprintf(cmd.ErrOrStderr(), "These are the newest %d; --limit shows more.\n", s.most)
	}
	return show(cmd, facts)
}
