package main

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// A selection is the tasks that an order is about: those with the ids given, or those that fit a filter.
type selection struct {
	filter protocol.Query
	reason string
	dryRun bool
}

func (s *selection) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&s.filter.Type, "type", "t", "", "in place of ids, all of a type or `glob`; '*' is every type")
	flags.StringVar(&s.filter.Capability, "capability", "", "all that need this `capability`")
	flags.StringVar(&s.filter.Group, "group", "", "all of the group with this `name`")
	flags.StringVar(&s.filter.ParentID, "parent", "", "all children of the fact with this `id`")
	flags.BoolVar(&s.dryRun, "dry-run", false, "list them, and change nothing")
	addJSONFlag(cmd)
}

// facts returns each after those that it waits for, which were all published before it. An id that the bus refuses
// stands for itself, and that is told when the order meets it.
func (s *selection) facts(ctx context.Context, bus *client.Client, ids []string, fitting func(protocol.Query) ([]*protocol.Fact, error)) (facts []*protocol.Fact, err error) {
	switch hasFilter := s.filter != (protocol.Query{}) || s.reason != ""; {
	case hasFilter == (len(ids) > 0):
		return nil, errors.New("give either ids, or a filter such as --capability NAME or --type '*'")
	case hasFilter:
		q := s.filter
		q.Limit = new(protocol.MaxQueryLimit)
		facts, err = fitting(q)
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		f, err := bus.Fact(ctx, id)
		if err != nil && refusal.CodeOf(err) == "" {
			return nil, err
		} else if err != nil {
			f = &protocol.Fact{ID: id}
		}
		facts = append(facts, f)
	}
	slices.SortStableFunc(facts, func(a, b *protocol.Fact) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return slices.CompactFunc(facts, func(a, b *protocol.Fact) bool { return a.ID == b.ID }), err
}

// keep collects the facts that fit, without their payloads, since there may be very many.
func keep(all iter.Seq2[*protocol.Fact, error], fits func(*protocol.Fact) bool) (kept []*protocol.Fact, _ error) {
	for f, err := range all {
		if err != nil {
			return nil, err
		}
		if f.Payload = protocol.JSON("{}"); fits(f) {
			kept = append(kept, f)
		}
	}
	return kept, nil
}

func idsOf(facts []*protocol.Fact) (ids []string) {
	for _, f := range facts {
		ids = append(ids, f.ID)
	}
	return ids
}
