package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// files times a file of 100 MB through the commands, against copying and syncing it twice.
func files() {
	server := startFactbus()
	defer server.remove()
	data := make([]byte, 100_000_000)
	rand.Read(data)
	in, out := filepath.Join(server.dir, "in"), filepath.Join(server.dir, "out")
	check(os.WriteFile(in, data, 0o600))

	command := func(arguments ...string) *exec.Cmd {
		return exec.Command(*factbus, append([]string{"--url", server.url()}, arguments...)...)
	}
	worker := &process{command: command("work", "--capability", "copy", "--", "cat")}
	check(worker.command.Start())
	running.Store(worker, nil)
	defer worker.remove()
	check(command("ask", "--wait", "copy", "ready?").Run())

	timed := func(transfer func(from, to *os.File)) func() float64 {
		return func() float64 {
			_ = os.Remove(out) // there is none at first
			from, to := must(os.Open(in)), must(os.Create(out))
			defer from.Close()
			defer to.Close()
			check(from.Sync())
			began := time.Now()
			transfer(from, to)
			took := time.Since(began)
			if check(to.Sync()); !bytes.Equal(must(os.ReadFile(out)), data) {
				check(fmt.Errorf("%s does not hold what was sent", out))
			}
			return took.Seconds() * 1000
		}
	}
	figures := inTurns(
		timed(func(from, to *os.File) {
			between := must(os.CreateTemp(server.dir, ""))
			defer between.Close()
			copyAndSync(between, from)
			copyAndSync(to, between)
		}),
		timed(func(from, to *os.File) {
			publish := command("publish", "note", "--text", "-")
			publish.Stdin = from
			get := command("get", "--payload", strings.TrimSpace(string(must(publish.Output()))))
			get.Stdout = to
			check(get.Run())
		}),
		timed(func(from, to *os.File) {
			ask := command("ask", "copy")
			ask.Stdin, ask.Stdout = from, to
			check(ask.Run())
		}),
	)
	fmt.Printf("\n%-48s %12s %14s\n", "a file of 100 MB", "ms", "÷ copying")
	for i, name := range []string{"copied and synced twice", "to the bus and back: publish, get", "to a worker's cat and back: ask"} {
		fmt.Printf("%-48s %12.0f %14.2f\n", name, figures[i], figures[i]/figures[0])
	}
}

func copyAndSync(to, from *os.File) {
	must(from.Seek(0, io.SeekStart))
	must(io.Copy(to, from))
	check(to.Sync())
}
