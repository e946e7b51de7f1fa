//go:build !unix

package handlers

import (
	"context"
	"os/exec"
)

// runInGroup stops only the program itself, as there are no process groups here.
func runInGroup(_ context.Context, cmd *exec.Cmd) error { return cmd.Run() }
