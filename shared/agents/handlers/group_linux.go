package handlers

import "syscall"

// A program whose worker was killed must not go on with a task that another worker will take.
func init() { ownGroup.Pdeathsig = syscall.SIGTERM }
