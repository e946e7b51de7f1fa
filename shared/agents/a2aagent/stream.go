package a2aagent

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"factbus/shared/support/jsonio"
)

// The limits of one answer or event, and of all that is kept of a task. A task's history may be far longer than its result.
const (
	mostBytes  = 16 << 20
	mostValues = 1_000_000
)

var byteOrderMark = []byte("\uFEFF")

func readWhole(body io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(body, mostBytes+1))
	if len(text) > mostBytes {
		return nil, errTooLarge
	}
	return text, err
}

// decode keeps every digit of a number.
func decode(text []byte, into any) error {
	if text = bytes.TrimPrefix(text, byteOrderMark); !json.Valid(text) {
		return fmt.Errorf("its answer is not JSON: %.200q", text)
	}
	if values, _ := jsonio.Measure(text); values > mostValues {
		return errTooLarge
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("its answer is not A2A: %w", err)
	}
	return nil
}

// documents yields the data of each server-sent event, or else the whole body.
// It goes by the first byte, since an agent that was asked to stream may refuse, or answer, in plain JSON.
func documents(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		reader := bufio.NewReader(body)
		first, _, err := reader.ReadRune()
		for err == nil && bytes.ContainsRune([]byte("\uFEFF \t\r\n"), first) {
			first, _, err = reader.ReadRune()
		}
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			yield(nil, err)
			return
		}
		_ = reader.UnreadRune()                         // one was just read
		if bytes.ContainsRune([]byte(":deir"), first) { // a comment, or data, event, id or retry
			readEvents(reader, yield)
		} else {
			yield(readWhole(reader))
		}
	}
}

func readEvents(body io.Reader, yield func([]byte, error) bool) {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, mostBytes)
	var data []byte
	for more := true; more; {
		more = lines.Scan()
		if rest, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			data = append(append(data, rest...), '\n')
		}
		switch err := lines.Err(); {
		case len(data) > mostBytes || errors.Is(err, bufio.ErrTooLong):
			yield(nil, errTooLarge)
			return
		case err != nil:
			yield(nil, err)
			return
		case len(lines.Bytes()) == 0:
			if len(bytes.TrimSpace(data)) > 0 && !yield(data, nil) {
				return
			}
			data = nil
		}
	}
}
