package main

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/pflag"

	"factbus/shared/agents/handlers"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
)

var chatFlags = []string{"model", "system", "header", "max-tokens", "temperature", "reply-schema", "param", "reasons-first"}

// addChatFlags adds the flags for the model's own settings.
func addChatFlags(flags *pflag.FlagSet, chat *handlers.Chat) {
	chat.Settings, chat.ReasonsFirst = map[string]protocol.JSON{}, new(atomic.Bool)
	number := func(name string) func(string) error {
		return func(text string) error {
			if chat.Settings[name] = protocol.JSON(text); !chat.Settings[name].IsValid() || chat.Settings[name].Kind() != '0' {
				return errors.New("write a number, such as 500 or 0.2")
			}
			return nil
		}
	}
	flags.Func("max-tokens", "the model's max_tokens: the `number` after which its reply is cut short, and fails", number("max_tokens"))
	flags.Func("temperature", "the model's `temperature`", number("temperature"))
	flags.Func("reply-schema", "make the model's reply fit this JSON `schema`, or the one in @FILE", func(text string) error {
		schema, err := readSetting(text)
		if err == nil && schema.Kind() != '{' {
			return errors.New("give a JSON Schema, or @FILE")
		}
		chat.Settings["response_format"] = jsonio.Encode(map[string]any{
			"type": "json_schema", "json_schema": map[string]any{"name": "reply", "strict": true, "schema": schema},
		})
		return err
	})
	flags.Func("param", "any other setting of the model, as `NAME=VALUE`; the value is JSON, text or @FILE", func(text string) (err error) {
		name, value, ok := strings.Cut(text, "=")
		switch {
		case !ok || name == "":
			return errors.New("write NAME=VALUE, as in top_p=0.9")
		case name == "model" || name == "messages":
			return errors.New("that comes from --model, --system and the task")
		}
		chat.Settings[name], err = readSetting(value)
		return err
	})
	flags.BoolFunc("reasons-first", "the model's replies start with reasoning that only </think> marks, so stream nothing before that", func(text string) error {
		on, err := strconv.ParseBool(text)
		chat.ReasonsFirst.Store(on)
		return err
	})
}

// readSetting takes a plain word for text, and refuses what only looks like JSON.
func readSetting(text string) (value protocol.JSON, err error) {
	data := []byte(text)
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		if data, err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	if err = jsonio.Decode(data, &value); err != nil && protocol.JSON(data).Kind() != '{' && protocol.JSON(data).Kind() != '[' {
		return jsonio.Encode(string(data)), nil
	}
	return value, err
}

func parsePrice(text string) (worker.Price, error) {
	input, output, _ := strings.Cut(text, ",")
	in, inErr := strconv.ParseFloat(strings.TrimSpace(input), 64)
	out, outErr := strconv.ParseFloat(strings.TrimSpace(output), 64)
	if inErr != nil || outErr != nil || !(in >= 0 && out >= 0 && in+out <= protocol.MaxUsage) {
		return worker.Price{}, errors.New("write the prices of a million input and output tokens, as in 3,15")
	}
	return worker.Price{Input: in, Output: out}, nil
}
