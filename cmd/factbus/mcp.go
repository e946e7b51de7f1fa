package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/transport/mcpbus"
)

func mcpCommand() *cobra.Command {
	claw := protocol.ConnectRequest{Name: "mcp"}
	cmd := &cobra.Command{
		Use:   "mcp [NAME]",
		Short: "Serve the bus's tools to an MCP host, over standard input and output",
		Long: `Serve the bus's tools to an MCP host, over standard input and output. NAME (default "mcp") is a lasting claw under your key.
A host that speaks HTTP needs no command: give it <bus URL>/mcp/NAME?capability_offer=…`,
		Example: "  factbus mcp reviewer --capability review",
		Args:    takes(0, 1),
	}
	addFilterFlags(cmd, &claw.Filter)
	optional(cmd.Flags(), &claw.MaxClaims, "concurrency", "the `number` of tasks that it may hold at once (default 1)", strconv.Atoi)
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		if len(args) > 0 {
			claw.Name = args[0]
		}
		relay := mcpbus.Relay{BusURL: bus.URL(), Key: bus.Key(), Claw: claw}
		// A host often starts before its bus does, so only a refusal is fatal.
		if err := relay.Check(cmd.Context()); refusal.CodeOf(err) != "" && !client.IsTemporary(err) {
			return err
		} else if err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "factbus:", err)
		}
		return relay.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
	})
}
