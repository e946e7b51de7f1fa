//go:build unix

package handlers

import (
	"context"
	"os/exec"
	"syscall"
)

// ownGroup also keeps a terminal's Ctrl-C from the program, so that it can finish its task.
var ownGroup = syscall.SysProcAttr{Setpgid: true}

// runInGroup runs a program in a process group of its own, so that stopping it stops its children too.
func runInGroup(ctx context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = new(ownGroup)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	err := cmd.Run()
	if ctx.Err() != nil && cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it fails if all have gone
	}
	return err
}
