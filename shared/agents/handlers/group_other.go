//go:build !unix

package handlers

import "os/exec"

// There are no process groups here, so only the program itself is stopped.

func useOwnGroup(*exec.Cmd) {}

func killGroup(*exec.Cmd) {}
