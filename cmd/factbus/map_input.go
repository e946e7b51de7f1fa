package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"factbus/shared/agents/batch"
)

// mapInput says where a batch's items are.
type mapInput struct {
	csv, jsonl string
	delimiter  rune
}

func (in *mapInput) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&in.csv, "csv", "", "make a task of each row of this `file`, or of - for standard input; its first row names the columns")
	flags.StringVar(&in.jsonl, "jsonl", "", "make a task of each JSON object or string in this `file`, or in -")
	flags.Func("delimiter", "the `character` between the columns of --csv, or tab (default: the first row's , ; | or tab)", func(text string) error {
		text = strings.NewReplacer("tab", "\t", `\t`, "\t").Replace(text)
		if in.delimiter, _ = utf8.DecodeRuneInString(text); utf8.RuneCountInString(text) != 1 || strings.ContainsAny(text, "\"\r\n") {
			return errors.New("it must be one character, such as ; or tab")
		}
		return nil
	})
	cmd.MarkFlagsMutuallyExclusive("csv", "jsonl")
}

func (in *mapInput) load(cmd *cobra.Command, files []string) (*batch.Items, error) {
	path, name, from := cmp.Or(in.csv, in.jsonl), "standard input", cmd.InOrStdin()
	switch {
	case in.delimiter != 0 && in.csv == "":
		return nil, errors.New("--delimiter goes with --csv")
	case len(files) > 0 && path != "":
		return nil, errors.New("give either files, each of which is one item, or --csv or --jsonl")
	case len(files) > 0:
		return batch.Load(batch.Files(files))
	case path == "" && isTerminal(from):
		return nil, errors.New("say what to do: pipe in lines, name files, or use --csv or --jsonl")
	case path != "" && path != "-":
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		name, from = path, file
	}
	source := batch.Lines(from)
	if in.csv != "" {
		source = batch.CSV(from, in.delimiter)
	} else if in.jsonl != "" {
		source = batch.JSONLines(from)
	}
	items, err := batch.Load(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return items, nil
}
