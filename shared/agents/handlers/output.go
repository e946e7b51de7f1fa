package handlers

import (
	"bytes"
	"fmt"
	"io"

	"factbus/shared/agents/blame"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

// mostOutput bounds an answer that is parsed in memory, with its envelope and its reasoning.
const mostOutput = 4 << 20

var errTooMuchOutput = fmt.Errorf("%w: the answer is over the limit of 4 MiB", worker.ErrTooLarge)

// readOutput reads all that a program or a server gives, or fails.
func readOutput(from io.Reader) ([]byte, error) {
	output, err := io.ReadAll(io.LimitReader(from, mostOutput+1))
	switch {
	case err != nil:
		return nil, cutShort(err)
	case len(output) > mostOutput:
		return nil, errTooMuchOutput
	}
	return output, nil
}

func cutShort(err error) error { return blame.Dropped(fmt.Errorf("the answer was cut short: %w", err)) }

// explained adds what the other side said, below the line that is logged.
func explained(err error, said []byte) error {
	if said = bytes.TrimSpace(said); len(said) == 0 {
		return err
	}
	return fmt.Errorf("%w\n%s", err, payload.Shorten(protocol.MaxTextBytes, string(said)))
}
