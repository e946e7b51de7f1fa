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

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/content"
	"factbus/shared/support/jsonio"
)

const longestParsed = 16 << 20

// setInput makes a draft's payload of standard input, which may be long or binary.
func setInput(cmd *cobra.Command, bus *client.Client, d *protocol.Draft) error {
	piped, err := content.Read(cmd.InOrStdin())
	if err != nil {
		return fmt.Errorf("standard input: %w", err)
	}
	defer piped.Close()
	return bus.SetInput(cmd.Context(), d, piped)
}

// readText reads a file, or standard input for "-", that is to be parsed.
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
	text, err := io.ReadAll(io.LimitReader(source, longestParsed+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > longestParsed:
		return nil, fmt.Errorf("%s is too large: JSON and plans are read up to %d MiB. Send the bulk as a file", name, longestParsed>>20)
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
	if len(object) > protocol.MaxPayloadBytes && object.Kind() == '{' { // the client sends it as a file
		return object, nil
	}
	return payload.CheckObject(what, object)
}
