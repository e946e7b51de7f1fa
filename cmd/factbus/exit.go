package main

import "errors"

// The exit codes besides 0, and 1 for any other error.
const (
	exitDead        = 2
	exitNobody      = 3
	exitThreadFull  = 4
	exitTimeout     = 124 // as timeout(1)
	exitInterrupted = 130 // as a shell reports Ctrl-C
)

var errInterrupted = exitError{exitInterrupted, errors.New("interrupted")}

// exitError is an error with an exit code of its own.
type exitError struct {
	code int
	error
}

func exitCode(err error) int {
	if coded, ok := errors.AsType[exitError](err); ok {
		return coded.code
	}
	return 1
}
