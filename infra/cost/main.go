// Cost runs each operation on the local stack, and prices the recorded calls as AWS would.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"text/tabwriter"
)

const (
	minutesInAMonth = 30 * 24 * 60
	// The plugin beats every 30 s, one beat in three is written down, and the gateway closes a socket every two hours.
	heartbeats  = 2 * minutesInAMonth
	signsOfLife = heartbeats / 3
	reconnects  = minutesInAMonth / 120
)

func main() {
	log.SetFlags(0)
	found, err := measure()
	if err != nil {
		log.Fatal(err)
	}
	found.printOperations(os.Stdout)
	found.printBills(os.Stdout)
	starts := found.coldStarts
	fmt.Printf("\nOn this machine a function was ready %d ms after its start, and %d ms at worst of %d.\n", starts[len(starts)/2].Milliseconds(), starts[len(starts)-1].Milliseconds(), len(starts))
	fmt.Printf("Calls and sizes were recorded on emulators, and priced at us-east-1 list prices with no free tier.\n"+
		"Lambda's time is assumed: %v, and %v for each call in sequence. Storage and data transfer are left out.\n", timeToCompute, timeForACall)
}

// idleSocket is a month. A REST heartbeat makes the same write as a socket's, which a run cannot wait for.
func (r *report) idleSocket() usage {
	signOfLife := sum(r.restHeartbeat.fanOut, usage{writeUnits: r.restHeartbeat.own.writeUnits, gbSeconds: r.heartbeat.own.gbSeconds / 2})
	reconnect := sum(r.hangUp.total(), r.open.total(), r.subscribe.total(), r.reload)
	return sum(r.heartbeat.total().times(heartbeats), signOfLife.times(signsOfLife), reconnect.times(reconnects), usage{socketMinutes: minutesInAMonth})
}

func (r *report) idleStack() usage { return r.idleSweep.total().times(minutesInAMonth) }

func (r *report) printOperations(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer flush(table)
	fmt.Fprintln(table, "OPERATION\tROUND TRIPS\tREAD UNITS\tWRITE UNITS\tFAN-OUT READS\tMESSAGES\t$ A MILLION")
	row := func(name string, c cost) {
		all := c.total()
		fmt.Fprintf(table, "%s\t%d\t%g\t%g\t%g\t%g\t%.2f\n", name, c.roundTrips, c.own.readUnits, all.writeUnits, c.fanOut.readUnits, all.messages, all.times(million).dollars())
	}
	steps := func(suffix string, t task) {
		row("publish"+suffix, t.publish)
		row("claim"+suffix, t.claim)
		row("resolve"+suffix, t.resolve)
	}
	steps("", r.plain)
	row("resolve with a result", r.withResult.resolve)
	row("socket: publish, and its assignment", r.assigned.publish)
	row("socket: resolve with a result, and next", r.assigned.resolve)
	steps(", 90 KiB", r.large)
	steps(fmt.Sprint(", a batch of ", batchSize), r.batched)
	row("next", r.next)
	row("renew", r.renew)
	row("release", r.release)
	row("fail", r.fail)
	row("corroborate", r.vote)
	row("cancel", r.cancel)
	row("read a fact", r.read)
	row("list one fact", r.query)
	row("connect", r.connect)
	row("heartbeat", r.restHeartbeat)
	row("socket: open", r.open)
	row("socket: subscribe", r.subscribe)
	row("socket: heartbeat", r.heartbeat)
	row("socket: close", r.hangUp)
	row("an idle sweep", r.idleSweep)
	row(fmt.Sprintf("later: remove %d tasks", batchSize), r.removal)
	row(fmt.Sprintf("later: expire %d results", batchSize), r.resultExpiry)
	row(fmt.Sprintf("later: remove %d results", batchSize), r.resultRemoval)
	fmt.Fprintln(table)
}

func (r *report) printBills(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer flush(table)
	fmt.Fprintln(table, "DOLLARS\tREST API\tCLOUDFRONT\tSOCKETS\tLAMBDA\tREADS\tWRITES\tTOTAL")
	row := func(name string, u usage) {
		fmt.Fprint(table, name)
		for _, part := range []usage{
			{restRequests: u.restRequests}, {edgeRequests: u.edgeRequests, edgeCalls: u.edgeCalls}, {messages: u.messages, socketMinutes: u.socketMinutes},
			{lambdaCalls: u.lambdaCalls, gbSeconds: u.gbSeconds}, {readUnits: u.readUnits}, {writeUnits: u.writeUnits}, u,
		} {
			fmt.Fprintf(table, "\t%.3f", part.dollars())
		}
		fmt.Fprintln(table)
	}
	row("a million tasks", r.plain.total().times(million))
	row("  later: their removal", r.removal.total().times(million/batchSize))
	row("a million tasks with a result each", r.withResult.total().times(million))
	row("  later: expiry and removal", sum(r.removal.total(), r.resultExpiry.total(), r.resultRemoval.total()).times(million/batchSize))
	row("a million assigned tasks with a result each", r.assigned.total().times(million))
	batched := r.batched.total().times(million / batchSize)
	row(fmt.Sprint("a million tasks in batches of ", batchSize), batched)
	row("  which saves", sum(r.plain.total().times(million), batched.times(-1)))
	row("an idle socket's month", r.idleSocket())
	row("an idle stack's month", r.idleStack())
}

func flush(table *tabwriter.Writer) {
	if err := table.Flush(); err != nil {
		log.Fatal(err)
	}
}
