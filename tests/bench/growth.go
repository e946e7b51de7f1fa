package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// growth measures a bus with a long history, a tenth of which still waits.
func growth() {
	full, usual := startFactbus(), shape{clients: 64, bytes: 512}
	defer full.remove()
	rare := fill(full)
	fmt.Printf("\nwith %d facts stored, a tenth of them waiting\n", *stored)
	r := inTurns(func() float64 { return rate(factbusClients(full, usual)) }, func() float64 { return cycleRate(startFactbus, factbusClients)(usual) })
	fmt.Printf("  %.0f cycles a second, against %.0f when empty: ratio %.2f\n", r[0], r[1], r[0]/r[1])
	fmt.Printf("  resident: %d MB, and %d MB at its peak\n", full.megabytes("VmRSS"), full.megabytes("VmHWM"))

	full.kill()
	start := time.Now()
	full.start(full.arguments...)
	c := connect(full, `,"fact_type_patterns":["waiting.*"]`)
	fmt.Printf("  from kill -9 to the first write: %.0f ms\n", milliseconds(start))

	for _, query := range []string{"fact_type=rare.*", "source_claw_id=" + rare.id, "state=claimed", "state=published&fact_type=waiting.3"} {
		report("GET /facts?"+query, func() { c.call("GET", "/facts?"+query, "") })
	}
	report("a catch-up of 100", func() {
		conn := c.subscribe()
		defer conn.CloseNow()
		for range 100 {
			_, _, err := conn.Read(context.Background())
			check(err)
		}
	})
	report("POST /claims/next", func() { c.call("POST", "/claims/next", `{`+c.who+`}`) })
	backUp(c)
}

func backUp(c *claw) {
	restored := newProcess()
	defer restored.remove()
	file := filepath.Join(restored.dir, "export.jsonl")
	for _, run := range []*exec.Cmd{c.factbus("export " + file), exec.Command(*factbus, "import", file, "--data", filepath.Join(restored.dir, "data"))} {
		start := time.Now()
		must(run.Output())
		fmt.Printf("  factbus %s: %.1f s\n", run.Args[1], time.Since(start).Seconds())
	}
	fmt.Printf("  the export has %d MB\n", must(os.Stat(file)).Size()>>20)
}

// fill stores the facts, and returns a claw that published only a few, spread among them.
func fill(server *process) (rare *claw) {
	const fillers, batch = 10, 100
	rare = connect(server, "")
	var filling sync.WaitGroup
	for filler := range fillers {
		c, payload := connect(server, ""), payloads(512)
		filling.Go(func() {
			for i := range *stored / fillers / batch {
				if filler > 0 {
					c.finishAll(c.publishAll(batch, fmt.Sprintf(`"fact_type":"done.%d"`, i%20), payload))
					continue
				}
				c.publishAll(batch, fmt.Sprintf(`"fact_type":"waiting.%d","ttl_seconds":86400`, i%10), payload)
				if i%20 == 0 {
					rare.publish(`"fact_type":"rare.find"`, payload())
				}
			}
		})
	}
	filling.Wait()
	return rare
}

// report times a call, the first time and then warm.
func report(name string, call func()) {
	var times []float64
	for range 21 {
		start := time.Now()
		call()
		times = append(times, milliseconds(start))
	}
	fmt.Printf("  %-52s first %7.2f ms, median %7.2f ms\n", name, times[0], percentile(times, 50))
}

// idleSockets measures what sockets cost whose filters match nothing.
func idleSockets() {
	const sockets = 10_000
	crowded, usual := startFactbus(), shape{clients: 64, bytes: 512}
	defer crowded.remove()
	for i := range sockets {
		c := connect(crowded, fmt.Sprintf(`,"fact_type_patterns":["other.%d.*"],"capability_offer":["skill%d"]`, i, i))
		c.http.CloseIdleConnections() // a socket has a connection of its own, and an idle claw keeps no other
		defer c.subscribe().CloseNow()
	}
	fmt.Printf("\nwith %d idle sockets\n  resident: %d MB\n", sockets, crowded.megabytes("VmRSS"))
	r := inTurns(func() float64 { return rate(factbusClients(crowded, usual)) }, func() float64 { return cycleRate(startFactbus, factbusClients)(usual) })
	fmt.Printf("  %.0f cycles a second, against %.0f with none: ratio %.2f\n", r[0], r[1], r[0]/r[1])
}
