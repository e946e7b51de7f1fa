package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"factbus/shared/core/backup"
	"factbus/shared/core/bus"
	"factbus/shared/host/server"
)

func importCommand() *cobra.Command {
	var storage server.Storage
	cmd := &cobra.Command{
		Use:   "import [FILE]",
		Short: "Read an export into a new folder or table",
		Long: `Read an export from a file, or from standard input, into a store that has no facts or claws.
Keys and tokens go on working. If it is cut short, run it again.`,
		Example: "  factbus import backup.jsonl --data /var/lib/factbus",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !isNamed(storage) {
				return errors.New("say where to import to, with --data FOLDER or --dynamodb TABLE")
			}
			in := cmd.InOrStdin()
			if len(args) > 0 && args[0] != "-" {
				file, err := os.Open(args[0])
				if err != nil {
					return err
				}
				defer file.Close()
				in = file
			}
			return onStorage(cmd.Context(), storage, func(b bus.Owner) error {
				counts, err := backup.Import(cmd.Context(), b.Admin, in)
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "Imported into %s: facts %d, claws %d, schemas %d, keys %d\n", storage, counts.Facts, counts.Claws, counts.Schemas, counts.Keys)
				}
				return err
			})
		},
	}
	addStorageFlags(cmd, &storage, "the data `folder` to import into")
	return cmd
}
