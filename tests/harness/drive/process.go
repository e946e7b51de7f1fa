package drive

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Process is a program that a test started.
type Process struct {
	*exec.Cmd
	Stdout, Stderr Buffer

	t     testing.TB
	ended chan struct{}
}

// Signal signals the program and its process group, as a terminal does.
func (p *Process) Signal(signal syscall.Signal) {
	_ = syscall.Kill(-p.Process.Pid, signal) // Wait tells if it had ended
}

// Wait returns the program's exit code.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(Patience):
		p.t.Fatalf("%q did not end", p.Args[1:])
	}
	return p.ProcessState.ExitCode()
}

// Ended reports whether the program is over.
func (p *Process) Ended() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// AwaitLog waits until standard error has held a text so many times.
func (p *Process) AwaitLog(text string, times int) {
	p.t.Helper()
	Eventually(p.t, "the log says "+text, func() bool {
		ended, found := p.Ended(), strings.Count(p.Stderr.String(), text) >= times
		if ended && !found {
			p.t.Fatalf("%q ended without saying %q:\n%s", p.Args[1:], text, &p.Stderr)
		}
		return found
	})
}

// Expect fails the test unless the program exits with the code, and has written each text to one stream or the other.
func (p *Process) Expect(code int, texts ...string) {
	p.t.Helper()
	got := p.Wait()
	output := p.Stdout.String() + p.Stderr.String()
	if got != code {
		p.t.Errorf("%.200q exited with %d, not %d:\n%s", p.Args[1:], got, code, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			p.t.Errorf("%.200q did not say %q:\n%s", p.Args[1:], text, output)
		}
	}
}

func (p *Process) stop() {
	if p.Ended() {
		return
	}
	p.Signal(syscall.SIGTERM)
	select {
	case <-p.ended:
	case <-time.After(15 * time.Second):
	}
	p.Signal(syscall.SIGKILL)
	<-p.ended
	if p.t.Failed() {
		p.t.Logf("%.200q wrote:\n%s%s", p.Args[1:], &p.Stdout, &p.Stderr)
	}
}
