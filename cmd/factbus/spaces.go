package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/host/server"
	"factbus/shared/protocol"
)

func spacesCommand() *cobra.Command {
	target := eitherWay{storage: server.Storage{MustExist: true}}
	spaces := &cobra.Command{
		Use:   "spaces",
		Short: "List, export and delete spaces",
		Long: `A space is a part of the bus that shares nothing with the rest, such as one team's. Its first key makes it.
These commands need an admin key of the bus itself, or --data or --dynamodb.`,
		Example: `  factbus keys create lead --space acme --role admin
  factbus spaces export acme acme.jsonl
  factbus spaces delete acme`,
	}
	addJSONFlag(spaces)
	target.addFlags(spaces, "work straight on the data `folder` of a stopped bus")
	export := func(cmd *cobra.Command, args []string) error {
		return target.export(cmd, args[1:], func(bus administered, w io.Writer) error { return bus.ExportSpace(cmd.Context(), args[0], w) })
	}
	spaces.AddCommand(
		&cobra.Command{Use: "list", Short: "List the spaces", Args: takes(0, 0), RunE: target.run(listSpaces)},
		&cobra.Command{Use: "export NAME [FILE]", Short: "Write a space as JSON Lines, which import makes a bus of its own", Args: takes(1, 2), RunE: export},
		&cobra.Command{Use: "delete NAME", Short: "Revoke a space's keys, and remove all its data for good", Args: takes(1, 1), RunE: target.run(deleteSpace)},
	)
	return spaces
}

func listSpaces(cmd *cobra.Command, _ []string, bus administered) error {
	spaces, err := bus.Spaces(cmd.Context())
	if err != nil {
		return err
	}
	none := "This bus has no spaces. Make one with `factbus keys create NAME --space SPACE`."
	return printList(cmd, spaces, none, "NAME ID CREATED", func(s protocol.Space) []string {
		if s.Deleting {
			s.Name += " (half deleted)"
		}
		return []string{s.Name, s.ID, protocol.Time(s.CreatedAt).Format(time.DateTime)}
	})
}

func deleteSpace(cmd *cobra.Command, args []string, bus administered) error {
	space, err := bus.DeleteSpace(cmd.Context(), args[0])
	if err == nil && wantsJSON(cmd) {
		return printJSON(cmd, space)
	}
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Deleted the space %s. Its keys are revoked, and the running bus removes its data.\n", space.Name)
	}
	return err
}
