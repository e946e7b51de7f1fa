package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A process is a program that the run must end. A server has a loopback port and a folder of its own.
type process struct {
	address, port, dir string
	arguments          []string
	command            *exec.Cmd
}

var running sync.Map // of *process

func cleanUp() {
	for p := range running.Range {
		p.(*process).remove()
	}
}

func newProcess() *process {
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	defer probe.Close()
	port := strconv.Itoa(probe.Addr().(*net.TCPAddr).Port)
	p := &process{address: probe.Addr().String(), port: port, dir: must(os.MkdirTemp("", "bench-"))}
	running.Store(p, nil)
	return p
}

func (p *process) url() string { return "http://" + p.address }

// start runs a command, and waits until its port is open.
func (p *process) start(arguments ...string) *process {
	p.arguments, p.command = arguments, exec.Command(arguments[0], arguments[1:]...)
	check(p.command.Start())
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		if conn, err := net.Dial("tcp", p.address); err == nil {
			conn.Close()
			return p
		}
	}
	check(errors.New(arguments[0] + " did not start"))
	return nil
}

func (p *process) kill() {
	if p.command != nil && p.command.Process != nil {
		_ = p.command.Process.Kill()
		_ = p.command.Wait() // it reports the kill
	}
}

func (p *process) remove() {
	if _, was := running.LoadAndDelete(p); was {
		p.kill()
		os.RemoveAll(p.dir)
	}
}

// megabytes reads a memory figure of Linux's, such as VmRSS.
func (p *process) megabytes(figure string) (size int) {
	_, line, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid)))), figure+":")
	must(fmt.Sscan(line, &size))
	return size >> 10
}

func startFactbus() *process {
	p := newProcess()
	return p.start(*factbus, "serve", "--listen", p.address, "--data", p.dir, "--rate-limit", "0")
}

func startCeiling() *process {
	p := newProcess()
	return p.start(must(os.Executable()), "-serve-nothing", p.address)
}

// serveNothing reads each request, and gives the least answer that the load accepts.
func serveNothing(address string) error {
	return http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"fact_id":"0","claw_id":"0","token":"0","payload":{}}`)
	}))
}
