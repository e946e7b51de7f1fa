package handlers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"factbus/shared/support/content"
	"factbus/shared/support/pause"
	"factbus/shared/worker"
)

// stopPatience is how long a program has between being asked to stop and being killed,
// and how long its children have to finish their output once it has exited.
const stopPatience = 3 * time.Second

var errOutputOpen = errors.New("it exited, but a process that it started still holds its standard output, so the result may not be whole. " +
	"Wait for that process, or redirect its output")

var errOutputLost = errors.New("its output could not be kept")

type process struct {
	argv, env []string
	stdin     io.Reader
	progress  func(line string)
	stream    io.Writer // is given standard output as it comes
}

// output is run for a program whose output is parsed.
func (p process) output(ctx context.Context) ([]byte, error) {
	stdout, err := p.run(ctx)
	if stdout == nil {
		return nil, err
	}
	defer stdout.Close()
	output, readErr := readOutput(stdout.Reader())
	return output, cmp.Or(err, readErr)
}

// run returns the program's standard output, even if it failed, unless that is not whole. Nothing that the program started outlives the call.
func (p process) run(ctx context.Context) (*content.Content, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// With a pipe of its own, run can tell output that has ended from output that a child still holds open.
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	stdout := make(chan *content.Content, 1)
	go func() {
		if output, err := content.Read(io.TeeReader(reader, p.stream)); err != nil {
			stop(fmt.Errorf("%w: %w", errOutputLost, err))
		} else {
			stdout <- output
		}
	}()

	stderr := &tail{line: p.progress}
	cmd := exec.CommandContext(ctx, p.argv[0], p.argv[1:]...)
	cmd.Env = append(os.Environ(), p.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = p.stdin, writer, stderr
	cmd.WaitDelay = stopPatience
	useOwnGroup(cmd)
	defer killGroup(cmd)
	if err = cmd.Run(); errors.Is(err, exec.ErrWaitDelay) { // a child holds standard error or input, which are no part of the result
		err = nil
	}
	writer.Close()
	stderr.endLine()
	if cmd.Process == nil {
		return nil, worker.Unavailable(fmt.Errorf("%s could not be started: %w", p.argv[0], err))
	}

	output, outputErr := awaitOutput(ctx, stdout)
	if err == nil || errors.Is(outputErr, errOutputLost) {
		err = outputErr
	}
	if err != nil {
		err = explained(fmt.Errorf("%s: %w", p.argv[0], err), stderr.data)
	}
	return output, err
}

func awaitOutput(ctx context.Context, stdout <-chan *content.Content) (*content.Content, error) {
	patience, cancel := pause.WithTimeout(context.WithoutCancel(ctx), stopPatience)
	defer cancel()
	select {
	case output := <-stdout:
		return output, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-patience.Done():
		return nil, errOutputOpen
	}
}
