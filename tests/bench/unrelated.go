package main

import (
	"fmt"
	"sync"
	"time"

	"factbus/shared/protocol"
)

// A trial fills a bus with so much unrelated data, and returns how to time one operation on it, in ms.
type trial func(server *process, size int) func() float64

// unrelated measures operations whose cost must not grow with data that they have no use for. A ratio of 1 is the aim.
func unrelated() {
	fmt.Printf("\n%-48s %20s %20s %14s\n", "median ms", "small", "large", "large ÷ small")
	for _, row := range []struct {
		name         string
		small, large int
		prepare      trial
	}{
		{"claim by subject, behind other subjects' tasks", 5000, 50_000, claimBySubject},
		{"claim among unrelated queues", 10_000, 60_000, claimAmongQueues},
		{"cancel a child with a subtask, among siblings", 1000, 10_000, cancelAmongSiblings},
		{"ask for an unknown capability, among claws", 5000, 50_000, askAmongClaws},
	} {
		if !picks(*onlyRows, row.name) {
			continue
		}
		small, large := startFactbus(), startFactbus()
		ms := medians(*rounds*2+1, row.prepare(small, row.small), row.prepare(large, row.large))
		small.remove()
		large.remove()
		fmt.Printf("%-48s %10.2f at %6d %10.2f at %6d %14.2f\n", row.name, ms[0], row.small, ms[1], row.large, ms[1]/ms[0])
	}
}

// publishMany publishes a multiple of 100 facts, and returns their ids.
func (c *claw) publishMany(count int, fields func(i int) string) (ids []string) {
	for first := 0; first < count; first += 100 {
		ids = append(ids, c.batch(100, func(i int) (string, string) { return "/facts", c.draft(fields(first+i), `{}`) })...)
	}
	return ids
}

// timeClaim publishes the one task that the claw can take, and times its claim.
func (c *claw) timeClaim(fields string) float64 {
	id, start := c.publish(fields, `{}`), time.Now()
	answer := c.call("POST", "/claims/next", `{`+c.who+`}`)
	took := milliseconds(start)
	if field(answer, "fact_id") != id {
		check(fmt.Errorf("claimed something other than %s: %.300s", id, answer))
	}
	c.act("resolve", id)
	return took
}

func claimBySubject(server *process, tasks int) func() float64 {
	connect(server, "").publishMany(tasks, func(i int) string { return fmt.Sprintf(`%s,"subject_key":"theirs/%d"`, task, i) })
	c, count := connect(server, `,"fact_type_patterns":["bench.task"],"subject_key_patterns":["mine/*"]`), 0
	return func() float64 {
		count++
		return c.timeClaim(fmt.Sprintf(`%s,"subject_key":"mine/%d"`, task, count))
	}
}

// claimAmongQueues gives half of the other tasks a type of their own, and half a tag of their own.
func claimAmongQueues(server *process, queues int) func() float64 {
	connect(server, "").publishMany(queues, func(i int) string {
		if i%2 == 0 {
			return fmt.Sprintf(`"fact_type":"other.%d","need_capabilities":["other"]`, i)
		}
		return fmt.Sprintf(`"fact_type":"other","need_capabilities":["other"],"domain_tags":["tag%d"]`, i)
	})
	c := connect(server, `,"capability_offer":["mine"]`)
	return func() float64 { return c.timeClaim(task + `,"need_capabilities":["mine"]`) }
}

// cancelAmongSiblings times a cancel until it has reached the subtask. Every child has one, and the oldest go first.
func cancelAmongSiblings(server *process, siblings int) func() float64 {
	c := connect(server, "")
	under := func(parent string) string { return task + `,"parent_fact_id":"` + parent + `"` }
	root := c.publish(task, `{}`)
	children := c.publishMany(siblings, func(int) string { return under(root) })
	subtasks := c.publishMany(siblings, func(i int) string { return under(children[i]) })
	return func() float64 {
		child, subtask, start := children[0], subtasks[0], time.Now()
		children, subtasks = children[1:], subtasks[1:]
		c.act("cancel", child)
		for decode[protocol.Fact](c.call("GET", "/facts/"+subtask, "")).State != protocol.Dead {
			if time.Since(start) > time.Minute {
				check(fmt.Errorf("the cancel of %s did not reach its subtask", child))
			}
		}
		return milliseconds(start)
	}
}

// askAmongClaws asks with --wait, which looks once. A plain ask looks again for a second, and that would hide the cost.
func askAmongClaws(server *process, claws int) func() float64 {
	const connections = 50
	var connecting sync.WaitGroup
	for range connections {
		connecting.Go(func() {
			c := dialHTTP(server)
			for i := range claws / connections {
				c.call("POST", "/claws/connect", fmt.Sprintf(`{"name":"agent","capability_offer":["skill%d"]}`, i%100))
			}
		})
	}
	connecting.Wait()
	return func() float64 {
		start := time.Now()
		must(dialHTTP(server).factbus("ask --wait --detach unknown hello").Output())
		return milliseconds(start)
	}
}
