package main

import (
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
