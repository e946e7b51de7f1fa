package handlers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/worker"
)

const (
	// mostOutput is far above a payload's limit, to leave room for indentation and envelopes. It bounds memory.
	mostOutput = 4 << 20
	// stopPatience is how long a program has between being asked to stop and being killed.
	stopPatience = 3 * time.Second
)

var errTooMuchOutput = fmt.Errorf("%w: it is over 4 MiB, and the limit is 96 KiB. Store the data elsewhere and give its URL", worker.ErrTooLarge)

type process struct {
	argv, env []string
	stdin     string
	progress  func(line string)
}

// run returns the program's standard output, even if it failed. When ctx ends, the program and all that it started are stopped.
func (p process) run(ctx context.Context) ([]byte, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &bounded{overflow: stop}, &tail{line: p.progress}
	cmd := exec.CommandContext(ctx, p.argv[0], p.argv[1:]...)
	cmd.Env = append(os.Environ(), p.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(p.stdin), stdout, stderr
	cmd.WaitDelay = stopPatience
	err := runInGroup(ctx, cmd)
	switch {
	case len(stdout.data) > mostOutput:
		return nil, errTooMuchOutput
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // that only says that it left something running
		return stdout.data, explained(fmt.Errorf("%s: %w", p.argv[0], err), stderr.data)
	}
	return stdout.data, nil
}

// explained adds what the other side said, below the line that is logged.
func explained(err error, said []byte) error {
	if said = bytes.TrimSpace(said); len(said) == 0 {
		return err
	}
	return fmt.Errorf("%w\n%s", err, said[:min(len(said), protocol.MaxTextBytes)])
}

type bounded struct {
	data     []byte
	overflow func()
}

func (b *bounded) Write(p []byte) (int, error) {
	if len(b.data) <= mostOutput {
		b.data = append(b.data, p...)
	}
	if len(b.data) > mostOutput {
		b.overflow()
	}
	return len(p), nil
}

// tail keeps the end of a stream, short enough to fit a fact's last_error, and tells of its latest line.
type tail struct {
	data []byte
	line func(string)
}

func (t *tail) Write(p []byte) (int, error) {
	const most = protocol.MaxTextBytes * 3 / 4
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-most):]
	if bytes.ContainsAny(p, "\r\n") {
		whole := bytes.TrimSpace(t.data[:bytes.LastIndexAny(t.data, "\r\n")+1])
		t.line(string(whole[bytes.LastIndexAny(whole, "\r\n")+1:]))
	}
	return len(p), nil
}
