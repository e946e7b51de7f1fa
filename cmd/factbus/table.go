package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

const widestCell = 60

// printList prints items as a JSON array, or as a table whose headings are split at spaces.
func printList[T any](cmd *cobra.Command, items []T, none, headings string, row func(T) []string) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, items)
	}
	if len(items) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), none)
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.ReplaceAll(headings, " ", "\t"))
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			cells[i] = cmp.Or(oneLine(cell, widestCell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

func printFacts(cmd *cobra.Command, facts []*protocol.Fact) error {
	return printList(cmd, facts, "No facts match.", "ID TYPE STATE TRUST AGE PAYLOAD", func(f *protocol.Fact) []string {
		return []string{f.ID, f.Type, stateOf(f), string(f.Trust), age(f.CreatedAt), payload.Text(payload.Without(f.Payload, protocol.WholeField))}
	})
}

// stateOf keeps the word "dead" for work that was not done. Other facts expire in the ordinary course.
func stateOf(f *protocol.Fact) string {
	switch {
	case f.State != protocol.Dead:
		return string(f.State)
	case f.DeadReason == protocol.TTLExpired && !f.IsTask():
		return "expired"
	}
	return "dead (" + string(f.DeadReason) + ")"
}

func age(since float64) string {
	switch d := max(time.Since(protocol.Time(since)), 0); {
	case d < 2*time.Minute:
		return fmt.Sprintf("%.0fs", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0fm", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0fh", d.Hours())
	default:
		return fmt.Sprintf("%.0fd", d.Hours()/24)
	}
}
