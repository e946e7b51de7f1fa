//go:build unix

package handlers

import (
	"os/exec"
	"syscall"
)

// ownGroup also keeps a terminal's Ctrl-C from the program, so that it can finish its task.
var ownGroup = syscall.SysProcAttr{Setpgid: true}

// useOwnGroup gives a program a process group of its own, so that stopping it stops its children too.
func useOwnGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = new(ownGroup)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// killGroup ends whatever a program has left running.
func killGroup(cmd *exec.Cmd) {
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it fails if all have gone
	}
}
