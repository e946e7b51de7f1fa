package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

func addFileFlag(cmd *cobra.Command, name string, paths *[]string) {
	cmd.Flags().StringArrayVar(paths, name, nil, "send the file or folder at this `path` along; it may be repeated")
}

// uploadPaths names each file as it is named here, and those in a folder by that folder and their path within it.
func uploadPaths(ctx context.Context, bus *client.Client, paths []string) ([]protocol.File, error) {
	var locals []client.Local
	for _, path := range paths {
		whole, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		found := []client.Local{{Path: path}}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if found, err = client.FilesIn(path); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
		for _, local := range found {
			locals = append(locals, client.Local{Path: local.Path, Name: filepath.ToSlash(filepath.Join(filepath.Base(whole), local.Name))})
		}
	}
	files, err := bus.UploadAll(ctx, locals)
	var folder payload.Folder
	folder.Add(files...)
	return folder.Files, err
}

func addOutputFlag(cmd *cobra.Command, whose string) {
	cmd.Flags().StringP("output", "o", "", "save "+whose+" files in this `folder`")
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
}

// makeOutput finds a bad --output before any work is done.
func makeOutput(cmd *cobra.Command) error {
	if dir := outputFolder(cmd); dir != "" {
		return os.MkdirAll(dir, 0o777)
	}
	return nil
}

func outputFolder(cmd *cobra.Command) string {
	dir, _ := cmd.Flags().GetString("output") // not every command has the flag
	return dir
}

// saveFiles puts the facts' files where --output says. Without it, it tells which command would.
func saveFiles(cmd *cobra.Command, bus *client.Client, facts []*protocol.Fact, command string) error {
	var folder payload.Folder
	for _, f := range facts {
		folder.Add(f.Files...)
	}
	if dir := outputFolder(cmd); dir != "" {
		return bus.Save(cmd.Context(), dir, folder.Files)
	}
	if len(folder.Files) > 0 && !wantsJSON(cmd) {
		fmt.Fprintf(cmd.ErrOrStderr(), "factbus: it came with files (%s); save them with `factbus %s --output FOLDER`\n", oneLine(describeFiles(folder.Files), 200), command)
	}
	return nil
}

func describeFiles(files []protocol.File) (text string) {
	for i, f := range files {
		if i > 0 {
			text += "; "
		}
		text += fmt.Sprintf("%s, %d bytes", f.Name, f.Size)
	}
	return text
}

// printPayload prints small text as a line. What is long or binary goes to a program byte for byte, and to a terminal only if it is text.
func printPayload(cmd *cobra.Command, bus *client.Client, f *protocol.Fact) error {
	whole, out := f.PayloadFile, cmd.OutOrStdout()
	switch {
	case whole == nil:
		return printText(cmd, payload.Text(f.Payload))
	case !isTerminal(out):
		return bus.Download(cmd.Context(), *whole, out)
	case !whole.IsText() || whole.Size > client.BulkBytes:
		return fmt.Errorf("the result is %d bytes of %s, which is not for a terminal; save it with `factbus get --payload %s > FILE`", whole.Size, whole.MediaType, f.ID)
	}
	text, err := bus.ReadFile(cmd.Context(), *whole)
	if err != nil {
		return err
	}
	return printText(cmd, string(text))
}

// forJSON makes long payloads whole, unless they are bulk.
func forJSON(ctx context.Context, bus *client.Client, facts ...*protocol.Fact) (whole []*protocol.Fact, _ error) {
	for _, f := range facts {
		if f.PayloadFile != nil && f.PayloadFile.Size <= client.BulkBytes {
			var err error
			if f, err = bus.Whole(ctx, f); err != nil {
				return nil, err
			}
		}
		whole = append(whole, f)
	}
	return whole, nil
}
