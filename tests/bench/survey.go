package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const surveyRounds = 11

// A survey times every call of every interface, one at a time, in each kind of setting.
type survey struct {
	*claw
	server  *process
	payload func() string
	column  string
	names   []string
	times   map[[2]string][]float64
}

type setting struct {
	name    string
	payload func() string
	prepare func(*process)
}

// routes prints the median of each call, the slowest first.
func routes() {
	chinese := func() string {
		return `{"text":"` + strings.Repeat("请审查这段代码，并说明理由。", 90<<10/42) + `"}`
	}
	empty := func(*process) {}
	settings := []setting{{"512 B", payloads(512), empty}, {"90 KiB", payloads(90 << 10), empty}, {"90 KiB 中文", chinese, empty}, {"crowded", payloads(512), crowd}}
	s := &survey{times: map[[2]string][]float64{}}
	for _, in := range settings {
		s.run(in)
	}
	medians := map[string][]float64{}
	fmt.Printf("\n%-44s", "median ms")
	for _, in := range settings {
		fmt.Printf(" %10s", in.name)
		for _, name := range s.names {
			medians[name] = append(medians[name], percentile(s.times[[2]string{name, in.name}], 50))
		}
	}
	slices.SortFunc(s.names, func(a, b string) int { return cmp.Compare(slices.Max(medians[b]), slices.Max(medians[a])) })
	for _, name := range s.names {
		fmt.Printf("\n%-44s", name)
		for _, median := range medians[name] {
			fmt.Printf(" %10.2f", median)
		}
	}
	fmt.Println()
}

// crowd gives a bus 5,000 claws, and 50,000 tasks that wait in 2,000 queues.
func crowd(server *process) {
	c, payload := connect(server, ""), payloads(512)
	for i := range 5000 {
		c.call("POST", "/claws/connect", fmt.Sprintf(`{"name":"agent %d","capability_offer":["skill%d"]}`, i, i%200))
	}
	for i := range 2000 {
		c.publishAll(25, fmt.Sprintf(`"fact_type":"crowd.%d","domain_tags":["team%d"]`, i%50, i), payload)
	}
}

func (s *survey) run(in setting) {
	s.server = startFactbus()
	defer s.server.remove()
	in.prepare(s.server)
	s.claw, s.column, s.payload = connect(s.server, `,"fact_type_patterns":["bench.*"]`), in.name, in.payload
	connect(s.server, `,"capability_offer":["idle"]`)
	s.call("PUT", "/schemas/typed", `{"schema":`+schema+`}`)
	worker := exec.Command(*factbus, "work", "--url", s.url, "--capability", "echo", "--", "cat")
	check(worker.Start())
	defer func() {
		_ = worker.Process.Kill()
		_ = worker.Wait() // it reports the kill
	}()
	must(s.factbus("ask --wait echo ready?").Output())
	for range surveyRounds {
		s.writes()
		s.reads()
		s.socket()
		s.tools()
		s.commands()
	}
	s.keys()
}

func (s *survey) time(name string, call func()) {
	if !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
	start := time.Now()
	call()
	s.times[[2]string{name, s.column}] = append(s.times[[2]string{name, s.column}], milliseconds(start))
}
