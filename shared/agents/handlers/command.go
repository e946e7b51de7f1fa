package handlers

import (
	"context"
	"errors"
	"log/slog"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"factbus/shared/protocol"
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

// HandlesBulk implements worker.BulkHandler.
func (Command) HandlesBulk() {}

// Handle implements worker.Handler.
func (c Command) Handle(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
	space, err := newWorkspace(ctx, task, true)
	if err != nil {
		return nil, err
	}
	defer space.remove()
	usage := filepath.Join(space.dir, "usage") // only a program that reports any makes it
	output, err := process{
		argv:     c,
		env:      slices.Concat(environment(task), space.env, []string{"FACTBUS_USAGE=" + usage}),
		stdin:    space.stdin,
		progress: task.Progress,
		stream:   task,
	}.run(ctx)
	if output != nil {
		defer output.Close()
	}
	if err := spendFrom(usage, task); err != nil { // the result stands, since it has been paid for
		slog.WarnContext(ctx, "some usage was not counted", "fact", task.ID, "error", err)
		task.Progress("some usage was not counted: " + err.Error())
	}
	if err != nil {
		return nil, blameExit(err)
	}
	if err := space.attachOutput(ctx, task); err != nil {
		return nil, err
	}
	return task.OutputOf(ctx, output)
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
