package main

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
)

const schema = `{"properties":{"text":{"type":"string"}},"required":["text"]}`

func (c *claw) factbus(arguments string) *exec.Cmd {
	return exec.Command(*factbus, append(strings.Fields(arguments), "--url", c.url)...)
}

// command times a run of factbus, with the start of its process. The id takes the place of ID in the arguments.
func (s *survey) command(arguments, id, input string) (output []byte) {
	run := s.factbus(strings.Replace(arguments, "ID", id, 1))
	run.Stdin = strings.NewReader(input)
	s.time("factbus "+arguments, func() {
		var err error
		if output, err = run.CombinedOutput(); err != nil {
			check(fmt.Errorf("factbus %s: %w: %.400s", arguments, err, output))
		}
	})
	return output
}

func (s *survey) commands() {
	id := s.publish(`"fact_type":"cli"`, s.payload())
	for _, arguments := range []string{
		"ask echo", "publish news - --mode broadcast", "query", "get ID", "tree ID", "claws", "dead-letters", "cancel ID", "redispatch ID",
		"schemas list", "schemas get typed", "schemas validate typed -", "keys list", "openclaw init coder=code",
	} {
		s.command(arguments, id, s.payload())
	}
	s.command("schemas put ID -", id, schema)
	s.command("run -f -", "", `{"reviewer":"none","writer":"none","steps":[{"id":"a","capability":"echo","task":"`+field([]byte(s.payload()), "text")+`"}]}`)
	s.watch()
	s.relay()
}

func (s *survey) watch() {
	run := s.factbus("watch watched --count 1")
	said := bufio.NewScanner(must(run.StderrPipe()))
	s.time("factbus watch, to its first event", func() {
		check(run.Start())
		said.Scan() // that it is watching
		s.publish(`"fact_type":"watched","mode":"broadcast"`, s.payload())
		check(run.Wait())
	})
}

func (s *survey) relay() {
	run := s.factbus("mcp")
	requests, answers := must(run.StdinPipe()), bufio.NewScanner(must(run.StdoutPipe()))
	check(run.Start())
	call := func(method, params string) {
		must(fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params))
		answers.Scan()
		checkRPC(method, answers.Text())
	}
	call("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	s.time("MCP publish, through factbus mcp", func() {
		call("tools/call", `{"name":"fact_bus_publish","arguments":{"fact_type":"news","mode":"broadcast","payload":`+s.payload()+`}}`)
	})
	check(requests.Close())
	check(run.Wait())
}
