package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

func getCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "get ID",
		Short: "Show a fact, or wait for a task's result",
		Example: `  factbus get 7h3kq0c9m2xw4vbn8d1e
  factbus get --wait $(factbus ask --detach research "Compare three queues")`,
		Args: takes(1, 1),
	}
	addJSONFlag(cmd)
	wait := cmd.Flags().Bool("wait", false, "wait until it ends, then print its result and exit as ask does")
	stream := cmd.Flags().Bool("stream", false, "as --wait, and print the answer of an ask --stream from its beginning, as it is made")
	onlyPayload := cmd.Flags().Bool("payload", false, "print only its payload, whole")
	addOutputFlag(cmd, "its own, or with --wait its result's,")
	cmd.MarkFlagsMutuallyExclusive("payload", "wait")
	cmd.MarkFlagsMutuallyExclusive("payload", "stream")
	cmd.MarkFlagsMutuallyExclusive("payload", "json")
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		if *stream {
			var answer streamedAnswer
			f, err := answer.follow(cmd.Context(), cmd, bus, args[0])
			if err != nil {
				return err
			}
			return answer.printOutcome(cmd, bus, f)
		}
		read := bus.Fact
		if *wait {
			read, bus.Patience = bus.Ended, client.Forever // as ask waits, also through a sleep of the machine
		}
		f, err := read(cmd.Context(), args[0])
		switch {
		case err != nil:
			return err
		case *wait:
			return printOutcome(cmd, bus, f)
		case cmd.Flags().Changed("output"):
			if err := saveFiles(cmd, bus, []*protocol.Fact{f}, "get "+f.ID); err != nil {
				return err
			}
		}
		switch {
		case *onlyPayload:
			return printPayload(cmd, bus, f)
		case wantsJSON(cmd):
			return printJSON(cmd, f)
		}
		inTree, err := bus.TreeUsage(cmd.Context(), f.ID)
		if err != nil {
			return err
		}
		return printFact(cmd, f, inTree)
	})
}

func printFact(cmd *cobra.Command, f *protocol.Fact, inTree protocol.Usage) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	line := func(name string, values ...string) {
		if value := oneLine(strings.Join(values, ", "), protocol.MaxTextBytes); value != "" {
			fmt.Fprintf(table, "%s:\t%s\n", name, value)
		}
	}
	line("Fact", f.ID)
	line("Type", f.Type)
	line("Kind", string(f.Kind), string(f.Mode), fmt.Sprint("priority ", f.Priority))
	line("State", stateOf(f)+" for "+age(f.StateSince))
	line("Trust", string(f.Trust), fmt.Sprintf("%d for, %d against", len(f.Corroborations), len(f.Contradictions)))
	line("Published", protocol.Time(f.CreatedAt).Format(time.DateTime)+" by "+f.SourceClawID)
	line("Publisher's key", describeKey(f.SourceKey))
	line("Needs", f.NeedCapabilities...)
	line("Group", f.Group)
	line("Domains", f.DomainTags...)
	line("Subject", f.SubjectKey)
	line("Parent", f.ParentID)
	line("After", f.After...)
	line("Files", describeFiles(f.Files))
	if whole := f.PayloadFile; whole != nil {
		line("Payload", fmt.Sprintf("%d bytes of %s; print it with --payload", whole.Size, whole.MediaType))
	}
	line("Claimed by", *cmp.Or(f.ClaimedBy, new("")))
	line("Holder's key", describeKey(f.HolderKey))
	line("Vouched for by", voters(f, f.Corroborations)...)
	line("Disputed by", voters(f, f.Contradictions)...)
	if f.Attempt > 0 {
		line("Attempt", fmt.Sprint(f.Attempt))
	}
	line("Model", f.Usage.Model)
	line("Usage", describeUsage(f.Usage))
	if describeUsage(inTree) != describeUsage(f.Usage) {
		line("Tree's usage", describeUsage(inTree))
	}
	line("Budget", describeBudget(f.Budget))
	line("Waits for", f.WaitsFor...)
	line("Step", f.Step)
	if f.Question != nil {
		line("Takes", answerForm(f.Question))
	}
	if f.AnsweredBy != nil {
		line("Answered by", f.AnsweredBy.String())
	}
	line("Progress", f.Progress)
	line("Last error", f.LastError)
	line("Results", f.ResultIDs...)
	line("Superseded by", f.SupersededBy)
	if len(f.Attempts) > 0 {
		fmt.Fprintln(table, "\nATTEMPT\tWORKER\tSTARTED\tTOOK\tTOKENS\tOUTCOME\tERROR")
	}
	for _, attempt := range f.Attempts {
		fmt.Fprintln(table, attemptRow(attempt))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "\n%s\n", printable(payload.Text(payload.Without(f.Payload, protocol.WholeField))))
	return err
}

func voters(f *protocol.Fact, claws []string) (named []string) {
	for _, claw := range claws {
		named = append(named, cmp.Or(describeKey(f.VoteKeys[claw]), claw))
	}
	return named
}

func attemptRow(a protocol.Attempt) string {
	took, tokens := "-", "-"
	if a.Usage.Tokens() > 0 {
		tokens = fmt.Sprint(a.Usage.Tokens())
	}
	if a.EndedAt != 0 {
		took = protocol.Time(a.EndedAt).Sub(protocol.Time(a.StartedAt)).String()
	}
	return strings.Join([]string{
		fmt.Sprint(a.Number), oneLine(cmp.Or(a.Worker, a.ClawID), widestCell), protocol.Time(a.StartedAt).Format(time.DateTime), took, tokens,
		cmp.Or(string(a.Outcome), "running"), cmp.Or(oneLine(a.Error, 2*widestCell), "-"),
	}, "\t")
}
