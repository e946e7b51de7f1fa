package settings

import (
	"errors"
	"flag"
	"io"
	"log/slog"
)

// Log says what is logged, and how. The zero value is text, from the level info.
type Log struct {
	Level slog.Level
	JSON  bool
}

// Flags declares a flag for each field.
func (l *Log) Flags() *flag.FlagSet {
	flags := flag.NewFlagSet("log", flag.ContinueOnError)
	flags.Func("log-level", "the least `level` that is logged: debug, info, warn or error (default info)", func(text string) error {
		if l.Level.UnmarshalText([]byte(text)) != nil {
			return errors.New("it must be debug, info, warn or error")
		}
		return nil
	})
	flags.Func("log-format", "the `format` of the log: text or json (default text)", func(text string) error {
		if l.JSON = text == "json"; !l.JSON && text != "text" {
			return errors.New("it must be text or json")
		}
		return nil
	})
	return flags
}

// Logger writes to out.
func (l Log) Logger(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: l.Level}
	if l.JSON {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}
