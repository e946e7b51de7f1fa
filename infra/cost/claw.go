package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"factbus/shared/protocol"
	"factbus/tests/conformance/wire"
)

// A claw keeps its socket read, and notes only what it is assigned.
type claw struct {
	*run
	who    wire.Obj
	socket *websocket.Conn
	sent   int64
	tasks  chan string
}

func (r *run) connect(interest string) (*claw, cost) {
	answer, c := r.call("connect", "POST", "/claws/connect", wire.Obj{"name": interest, "fact_type_patterns": []string{interest}, "max_concurrent_claims": batchSize})
	return &claw{run: r, tasks: make(chan string, 1), who: wire.Obj{"claw_id": answer["claw_id"], "source_claw_id": answer["claw_id"], "token": answer["token"]}}, c
}

func (c *claw) open() cost {
	return c.step("socket-open", func() {
		url := strings.Replace(c.stack.BusURL(c.stack.AgentKey), "http", "ws", 1) + fmt.Sprint("/ws/", c.who["claw_id"])
		if c.socket, _, c.err = websocket.Dial(context.Background(), url, nil); c.err == nil {
			c.socket.SetReadLimit(-1)
			go c.listen(c.socket)
		}
	})
}

func (c *claw) listen(socket *websocket.Conn) {
	for {
		var event protocol.Event
		if wsjson.Read(context.Background(), socket, &event) != nil {
			return
		}
		if event.Type == protocol.FactAssigned {
			c.tasks <- event.Fact.ID
		}
	}
}

func (c *claw) assigned() (id string) {
	select {
	case id = <-c.tasks:
	case <-time.After(10 * time.Second):
		c.err = cmp.Or(c.err, errors.New("the worker was assigned nothing"))
	}
	return id
}

func (c *claw) say(action string) cost { return c.send(wire.Obj{"action": action}) }

func (c *claw) send(frame wire.Obj) cost {
	return c.step("socket-frame", func() { c.err = wsjson.Write(context.Background(), c.socket, frame) })
}

// trip is a task as the Go client and its worker make it: assigned by the bus, and with each write a frame.
func (c *claw) trip(worker *claw, result wire.Obj) (t task) {
	t.publish = c.send(wire.Obj{"action": "call", "id": 1, "path": "/facts", "body": wire.With(c.request(smallPayload), wire.Obj{"need_capabilities": []string{"review"}})})
	body := wire.With(worker.who, wire.Obj{"result_facts": []wire.Obj{result}, "next": true})
	t.resolve = worker.send(wire.Obj{"action": "call", "id": 1, "path": "/facts/" + worker.assigned() + "/resolve", "body": body})
	return t
}

func (c *claw) hangUp() cost { return c.step("socket-close", func() { c.err = c.socket.CloseNow() }) }

func (c *claw) act(function string, fact any, verb string, fields wire.Obj) (wire.Obj, cost) {
	return c.call(function, "POST", fmt.Sprint("/facts/", fact, "/", cmp.Or(verb, function)), wire.With(c.who, fields))
}
