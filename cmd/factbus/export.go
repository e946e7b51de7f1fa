package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/host/server"
	"factbus/shared/refusal"
)

func exportCommand() *cobra.Command {
	source := eitherWay{storage: server.Storage{MustExist: true}}
	cmd := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write a whole bus as JSON Lines",
		Long: `Write a bus's keys, schemas, claws and facts to a file, or to standard output.
It reads a running bus with an admin key, or with --data or --dynamodb straight from the store.`,
		Example: `  factbus export backup.jsonl
  factbus export --data ~/.factbus | factbus import --dynamodb factbus`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return source.export(cmd, args, func(bus administered, w io.Writer) error { return bus.Export(cmd.Context(), w) })
		},
	}
	source.addFlags(cmd, "read straight from the data `folder` of a stopped bus")
	return cmd
}

// export writes to the file that is named, if one is, and otherwise to standard output.
func (e *eitherWay) export(cmd *cobra.Command, file []string, write func(administered, io.Writer) error) error {
	export := func(w io.Writer) error {
		err := e.reach(cmd.Context(), func(bus administered) error { return write(bus, w) })
		if refusal.CodeOf(err) == refusal.NotFound && strings.Contains(err.Error(), "route") {
			return fmt.Errorf("%w; a bus on AWS is exported with --dynamodb TABLE", err)
		}
		return err
	}
	if len(file) == 0 || file[0] == "-" {
		return export(cmd.OutOrStdout())
	}
	return replaceFile(file[0], export)
}

// replaceFile writes a private file whole or not at all, so that a failed export does not spoil the last backup.
func replaceFile(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; name one, or none for standard output", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(file.Name())
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
