package main

import (
	"bufio"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// batches compares one `factbus map` with 64 callers of the Go client, through the same workers. The map's bus keeps its limit on a claw's publishes.
func batches() {
	compare([]shape{{clients: 64, bytes: 512, workers: 8}},
		peer{name: "map", measure: func(s shape) float64 {
			perSecond, _ := mapItems(s, int(10_000*duration.Seconds()))
			return perSecond
		}},
		peer{name: "Go callers", measure: tripRate(startFactbus, factbusTeam(goWorkers, goCaller))},
	).print("trips a second", 0)
	for _, items := range []int{1000, 10_000, 100_000} {
		perSecond, peak := mapItems(shape{bytes: 512, workers: 8}, items)
		fmt.Printf("a map of %d items: %.0f a second, in %d MB\n", items, perSecond, peak)
	}
}

// mapItems times the command from its start to its exit.
func mapItems(s shape, items int) (perSecond float64, peakMegabytes int) {
	ctx, end := context.WithTimeout(context.Background(), 5*time.Minute)
	server := newProcess()
	r := &round{shape: s, ctx: ctx, server: server.start(*factbus, "serve", "--listen", server.address, "--data", server.dir)}
	defer r.server.remove()
	defer r.background.Wait()
	defer end()
	factbusTeam(goWorkers, goCaller)(r)

	sent, payload := make([]string, items), payloads(s.bytes)
	for i := range sent {
		sent[i] = field([]byte(payload()), "text")
	}
	run := &process{command: exec.CommandContext(ctx, *factbus, "map", capability, "--url", server.url())}
	run.command.Stdin = strings.NewReader(strings.Join(sent, "\n"))
	lines := bufio.NewScanner(must(run.command.StdoutPipe()))
	start := time.Now()
	check(run.command.Start())
	for i, text := range sent {
		if lines.Scan(); field(lines.Bytes(), "result") != text {
			check(fmt.Errorf("item %d came back as %.200q", i+1, lines.Text()))
		}
		if i == items-200 { // more than a pipe holds is left, so it still runs
			peakMegabytes = run.megabytes("VmHWM")
		}
	}
	check(run.command.Wait())
	return float64(items) / time.Since(start).Seconds(), peakMegabytes
}
