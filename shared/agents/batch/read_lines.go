package batch

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

const longestLine = 16 << 20

// Lines makes an item of each line that is not blank.
func Lines(from io.Reader) Source {
	return eachLine(from, func(line []byte) (protocol.JSON, error) { return jsonio.Encode(string(line)), nil })
}

// JSONLines makes an item of each line that is not blank. An object is a payload, and a string is text.
func JSONLines(from io.Reader) Source {
	return eachLine(from, func(line []byte) (value protocol.JSON, err error) {
		switch err := jsonio.Decode(line, &value); {
		case err != nil:
			return nil, fmt.Errorf("%w; each line must hold one whole value, as `jq -c` writes them", err)
		case value.Kind() == '"':
			return value, nil
		case value.Kind() != '{':
			return nil, errors.New("it must be an object or a string; for the items of a list, use `jq -c '.[]'`")
		case len(value) > protocol.MaxPayloadBytes: // it travels as a file
			return value, nil
		}
		return payload.CheckObject("it", value)
	})
}

func eachLine(from io.Reader, parse func(line []byte) (protocol.JSON, error)) Source {
	return func(yield func(Item, error) bool) {
		lines := bufio.NewScanner(withoutBOM(from))
		lines.Buffer(nil, longestLine)
		number := 1
		for ; lines.Scan(); number++ {
			line := bytes.TrimRight(lines.Bytes(), "\r")
			if len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			item, err := Item{Line: number}, checkLine(string(line))
			if err == nil {
				item.Input, err = parse(line)
			}
			if !yield(item, onLine(number, err)) || err != nil {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Item{}, fmt.Errorf("line %d is over %d MiB; save such an item as a file, and name that", number, longestLine>>20))
		} else if err != nil {
			yield(Item{}, err)
		}
	}
}

func withoutBOM(from io.Reader) *bufio.Reader {
	const mark = "\uFEFF"
	text := bufio.NewReaderSize(from, 64<<10)
	if start, _ := text.Peek(len(mark)); string(start) == mark { // an error comes again with the next read
		_, _ = text.Discard(len(mark))
	}
	return text
}

func checkText(text string) error {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return errors.New("it is not UTF-8 text; save the file as UTF-8")
	}
	return nil
}

// checkLine keeps a whole file from being taken for one line.
func checkLine(line string) error {
	if err := checkText(line); err != nil || !strings.Contains(line, "\r") {
		return err
	}
	return errors.New("it holds a carriage return; save the file with LF or CRLF at the end of each line")
}

func onLine(number int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", number, err)
}
