package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// readText reads a file, or standard input for "-".
func readText(cmd *cobra.Command, path string) ([]byte, error) {
	source, name := cmd.InOrStdin(), "standard input"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source, name = file, path
	}
	text, err := io.ReadAll(io.LimitReader(source, protocol.MaxRequestBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > protocol.MaxRequestBytes:
		return nil, errors.New(name + " is too large: a payload's limit is 96 KiB. Store the data elsewhere and send its URL")
	case !utf8.Valid(text):
		return nil, errors.New(name + " is not UTF-8 text; save it as UTF-8")
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")), nil
}

// readObject reads an argument that is a JSON object, @FILE, or - for standard input.
func readObject(cmd *cobra.Command, what, argument string) (object protocol.JSON, err error) {
	text := []byte(argument)
	if path, isFile := strings.CutPrefix(argument, "@"); isFile || argument == "-" {
		if text, err = readText(cmd, path); err != nil {
			return nil, err
		}
	}
	if err := jsonio.Decode(text, &object); err != nil {
		return nil, fmt.Errorf(`%s: %w. Give an object such as '{"text":"hello"}', @FILE, or - for standard input`, what, err)
	}
	return payload.CheckObject(what, object)
}
