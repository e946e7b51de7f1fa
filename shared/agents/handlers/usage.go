package handlers

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
)

// usageReport takes the bus's own names and OpenAI's, so that a program can pass on what its model said.
type usageReport struct {
	protocol.Usage
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
}

func readUsage(text protocol.JSON) (protocol.Usage, error) {
	var r usageReport
	err := jsonio.Decode(text, &r)
	r.InputTokens = cmp.Or(r.InputTokens, r.Prompt)
	r.OutputTokens = max(r.OutputTokens, r.Completion, r.Total-r.InputTokens) // Gemini counts its reasoning only in the total
	return r.Usage, err
}

// spendFrom adds up the JSON objects that a program has left in a file, if it made one, and removes it.
func spendFrom(path string, task *worker.Task) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer os.RemoveAll(path)
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 4<<20))
	for reports := jsontext.NewDecoder(bytes.NewReader(text)); err == nil; {
		var report protocol.JSON
		var usage protocol.Usage
		if report, err = reports.ReadValue(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			usage, err = readUsage(report)
		}
		task.Spend(usage)
	}
	return fmt.Errorf(`$FACTBUS_USAGE must hold lines such as {"model": "m", "input_tokens": 12, "output_tokens": 3}: %w`, err)
}
