package handlers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
)

// A workspace is the private folder of one attempt: the files that a program finds, and those that it leaves.
type workspace struct {
	dir, files, output string

	env        []string
	stdin      io.Reader
	takesStdin bool // a payload that is a file goes there, and not among the files
}

// newWorkspace fetches and checks all of the task before the program starts, so that none acts on a part.
func newWorkspace(ctx context.Context, task *worker.Task, takesStdin bool) (*workspace, error) {
	dir, err := takeFolder()
	if err != nil {
		return nil, err
	}
	w := &workspace{dir: dir, takesStdin: takesStdin, files: filepath.Join(dir, "files"), output: filepath.Join(dir, "output")}
	if err := w.fill(ctx, task); err != nil {
		w.remove()
		return nil, err
	}
	return w, nil
}

func (w *workspace) fill(ctx context.Context, task *worker.Task) error {
	history := ""
	if len(task.History) > 0 { // a file, since the environment holds little
		history = filepath.Join(w.dir, "history.json")
		if err := os.WriteFile(history, jsonio.Encode(task.History), 0o600); err != nil {
			return err
		}
	}
	w.env = []string{"FACTBUS_FILES=" + w.files, "FACTBUS_OUTPUT=" + w.output, "FACTBUS_HISTORY=" + history}

	files := task.Attachments
	if whole := task.PayloadFile; whole != nil && len(task.Inputs) == 0 && w.takesStdin {
		files = slices.DeleteFunc(slices.Clone(files), func(f protocol.File) bool { return f == *whole })
		if err := w.fetchStdin(ctx, task.Bus, *whole); err != nil {
			return err
		}
	} else {
		w.stdin = strings.NewReader(payload.Text(task.JSON()))
	}
	if len(files) == 0 {
		return nil
	}
	return task.Bus.Save(ctx, w.files, files)
}

func (w *workspace) fetchStdin(ctx context.Context, bus *client.Client, whole protocol.File) error {
	file, err := os.Create(filepath.Join(w.dir, "stdin"))
	if err != nil {
		return err
	}
	if err := errors.Join(bus.Download(ctx, whole, file), file.Close()); err != nil {
		return err
	}
	w.stdin, err = os.Open(file.Name())
	return err
}

// describe tells an agent, which has tools for files, where they are.
func (w *workspace) describe(task *worker.Task) string {
	var told strings.Builder
	fmt.Fprintf(&told, " To return files, write them into %s", w.output)
	for _, file := range task.Attachments {
		fmt.Fprintf(&told, "\nThe task has this file (%s): %s", file.BareType(), filepath.Join(w.files, file.Name))
	}
	return told.String()
}

// attachOutput gives the result the files that the program left.
func (w *workspace) attachOutput(ctx context.Context, task *worker.Task) error {
	left, err := client.FilesIn(w.output)
	var files []protocol.File
	if err == nil {
		files, err = task.Bus.UploadAll(ctx, left)
	}
	if err != nil {
		return fmt.Errorf("the files in FACTBUS_OUTPUT: %w", err)
	}
	task.AttachFiles(files...)
	return nil
}

func (w *workspace) remove() {
	if file, ok := w.stdin.(*os.File); ok {
		file.Close()
	}
	releaseFolder(w.dir)
}
