package handlers

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
)

// The exit codes by which a program says more than that it failed. They are those of sysexits.h.
const (
	exitNever = 65 // EX_DATAERR
	exitLater = 75 // EX_TEMPFAIL
)

// Command runs a program for each task, with no shell. The task is its standard input, and the result its
// standard output. Each line of its standard error is progress, and the last of them explain a failure.
type Command []string

// Handle implements worker.Handler.
func (c Command) Handle(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
	history := ""
	if len(task.History) > 0 { // a file, since the environment holds little
		var err error
		if history, err = tempFile(jsonio.Encode(task.History)); err != nil {
			return nil, err
		}
		defer os.RemoveAll(history)
	}
	output, err := process{
		argv:     c,
		env:      append(environment(task), "FACTBUS_HISTORY="+history),
		stdin:    payload.Text(task.JSON()),
		progress: task.Progress,
	}.run(ctx)
	return payload.OfOutput(output), blameExit(err)
}

func blameExit(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		switch exit.ExitCode() {
		case exitNever:
			return worker.Never(err)
		case exitLater:
			return worker.Later(err, 0)
		}
	}
	return err
}

// environment lets a `factbus ask` within the program find the bus, and make a child of the task.
func environment(task *worker.Task) []string {
	return []string{
		"FACTBUS_URL=" + task.Bus.URL(),
		"FACTBUS_KEY=" + task.Bus.Key(),
		"FACTBUS_FACT_ID=" + task.ID,
		"FACTBUS_FACT_TYPE=" + task.Type,
		"FACTBUS_ATTEMPT=" + strconv.Itoa(task.Attempt),
	}
}

func tempFile(content []byte) (path string, err error) {
	file, err := os.CreateTemp("", "factbus-task-")
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	return file.Name(), errors.Join(err, file.Close())
}
