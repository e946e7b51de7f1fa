package main

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// streamedAnswer prints a task's answer as it is made. The result is then written to it, and it leaves out what it has shown.
type streamedAnswer struct {
	out      io.Writer
	attempt  int
	shown    []byte // of that attempt
	expected []byte // the same, as the result would be printed
	matched  int    // how much of that the result has repeated
}

// follow returns when the task has ended. Progress goes to standard error.
func (a *streamedAnswer) follow(ctx context.Context, cmd *cobra.Command, bus *client.Client, id string) (*protocol.Fact, error) {
	patient := *bus
	patient.Patience, a.out = client.Forever, cmd.OutOrStdout()
	for chunk, err := range patient.Stream(ctx, id) {
		switch {
		case err != nil:
		case wantsJSON(cmd):
			err = printJSON(cmd, chunk)
		case chunk.Cut:
			fmt.Fprintf(cmd.ErrOrStderr(), "factbus: the stream is at its limit of %d MiB, so the rest comes with the result\n", protocol.MaxStreamBytes>>20)
		case chunk.Progress != "":
			fmt.Fprintln(cmd.ErrOrStderr(), printable(chunk.Progress))
		default:
			a.begin(chunk.Attempt)
			a.shown = append(a.shown, chunk.Text...)
			err = a.print([]byte(chunk.Text))
		}
		if err != nil {
			return nil, err
		}
	}
	return patient.Ended(ctx, id)
}

// printOutcome adds what the stream lacked of the result. With no stream, that is all of it.
func (a *streamedAnswer) printOutcome(cmd *cobra.Command, bus *client.Client, task *protocol.Fact) error {
	if task.State == protocol.Resolved {
		a.begin(task.Attempt)
	}
	if len(a.shown) == 0 {
		return printOutcome(cmd, bus, task)
	}
	// A worker takes the spaces out of JSON and the last line end off a text, and printing adds a line end.
	if a.expected = []byte(payload.Text(payload.OfOutput(a.shown))); bytes.HasSuffix(a.shown, []byte("\n")) {
		a.expected = append(a.expected, '\n')
	}
	var err error
	if task.Results, err = bus.BulkResults(cmd.Context(), task); err != nil {
		return err
	}
	if len(task.Results) > 0 && task.Results[0].PayloadFile != nil { // which is kept and printed byte for byte
		a.expected = a.shown
	}
	cmd.SetOut(a)
	err = printOutcome(cmd, bus, task)
	switch {
	case err == nil && a.matched < len(a.expected):
		return a.correct()
	case task.State == protocol.Dead:
		a.startAgain("the task died, so this answer is not whole")
	}
	return err
}

func (a *streamedAnswer) Write(p []byte) (int, error) {
	ahead := a.expected[a.matched:]
	if same := min(len(p), len(ahead)); bytes.Equal(p[:same], ahead[:same]) {
		a.matched += same
		return len(p), a.print(p[same:])
	}
	if err := a.correct(); err != nil {
		return 0, err
	}
	return len(p), a.print(p)
}

func (a *streamedAnswer) begin(attempt int) {
	if attempt != a.attempt {
		a.startAgain(fmt.Sprintf("attempt %d did not finish, and attempt %d starts again", a.attempt, attempt))
		a.attempt = attempt
	}
}

func (a *streamedAnswer) correct() error {
	start := a.expected[:a.matched]
	a.startAgain("the result differs from what was streamed, and follows whole")
	return a.print(start)
}

// startAgain marks the output itself, so that not even a pipe takes two answers for one.
func (a *streamedAnswer) startAgain(why string) {
	if len(a.shown) > 0 {
		fmt.Fprintf(a.out, "\n[factbus: %s]\n", why)
	}
	*a = streamedAnswer{out: a.out}
}

func (a *streamedAnswer) print(text []byte) error {
	if isTerminal(a.out) {
		text = []byte(printable(string(text)))
	}
	_, err := a.out.Write(text)
	return err
}
