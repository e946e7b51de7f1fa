// Package drive runs programs for a test as a user's shell would: factbus's commands, and the scripts that call them.
package drive

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"factbus/infra/checkout"
	"factbus/tests/harness"
)

// Patience is generous, since tests share few cores.
const Patience = 2 * time.Minute

// Shell is the environment of a user who has factbus on the PATH, and a bus in FACTBUS_URL.
type Shell struct {
	t   testing.TB
	Env []string
}

// On returns a shell for a bus. Folders go before the rest of the PATH.
func On(t testing.TB, busURL string, folders ...string) Shell {
	path := strings.Join(append(folders, filepath.Dir(harness.Binary()), os.Getenv("PATH")), string(os.PathListSeparator))
	return Shell{t, append(harness.Command(nil).Env, "PATH="+path, "FACTBUS_URL="+busURL)}
}

// With returns the shell with more variables.
func (s Shell) With(env ...string) Shell { return Shell{s.t, slices.Concat(s.Env, env)} }

// For returns the shell for a subtest.
func (s Shell) For(t testing.TB) Shell { return Shell{t, s.Env} }

// Start runs a program in the background, until the test ends.
func (s Shell) Start(argv ...string) *Process { return s.start("", argv) }

// Run runs a program to its end, with text on its standard input.
func (s Shell) Run(stdin string, argv ...string) *Process {
	s.t.Helper()
	p := s.start(stdin, argv)
	p.Wait()
	return p
}

// Output runs a program that must succeed, and returns what it printed, trimmed.
func (s Shell) Output(argv ...string) string {
	s.t.Helper()
	p := s.Run("", argv...)
	if code := p.Wait(); code != 0 {
		s.t.Fatalf("%q exited with %d:\n%s%s", argv, code, &p.Stdout, &p.Stderr)
	}
	return strings.TrimSpace(p.Stdout.String())
}

// Worker starts factbus work, and waits until it is ready.
func (s Shell) Worker(args ...string) *Process {
	s.t.Helper()
	p := s.Start(append([]string{"factbus", "work"}, args...)...)
	p.AwaitLog("ready for work", 1)
	return p
}

func (s Shell) start(stdin string, argv []string) *Process {
	p := &Process{t: s.t, Cmd: exec.Command("env", argv...), ended: make(chan struct{})} // env finds the program on this shell's PATH
	p.Dir, p.Env = checkout.Path(), s.Env
	p.Stdin, p.Cmd.Stdout, p.Cmd.Stderr = strings.NewReader(stdin), &p.Stdout, &p.Stderr
	p.SysProcAttr, p.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	if err := p.Start(); err != nil {
		s.t.Fatal(err)
	}
	go func() {
		defer close(p.ended)
		_ = p.Cmd.Wait() // Wait tells the code
	}()
	s.t.Cleanup(p.stop)
	return p
}

// Eventually waits until a condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// Buffer may be read while a program writes to it.
type Buffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
