package keys

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/coder/websocket"

	"factbus/shared/host/server"
	"factbus/shared/protocol"
	. "factbus/tests/conformance/wire"
	"factbus/tests/harness/drive"
)

// An intruder tries all that the bus offers on a victim, and keeps all that it is told.
type intruder struct {
	member
	on *victim

	mu       sync.Mutex
	heard    map[string]string // by what it tried
	statuses map[string][]int  // by route
}

func newIntruder(t *testing.T, k key, on *victim) *intruder {
	in := &intruder{member: member{key: k, t: t, claw: on.claw}, on: on, heard: map[string]string{}, statuses: map[string][]int{}}
	if k.ok(t, "GET", "/whoami", nil)["role"] != string(protocol.Reader) {
		in.member = k.connect(t, nil)
	}
	return in
}

func (in *intruder) hear(tried, told string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.heard[tried] += told
}

func (in *intruder) try(route, method, path string, body any, header ...string) Reply {
	reply := in.call(in.t, method, path, body, append(header, "Accept", "application/json, text/event-stream")...)
	in.statuses[route] = append(in.statuses[route], reply.Status)
	in.hear(method+" "+path, string(reply.Body))
	return reply
}

// drafts name each of the victim's facts in each way that a fact can.
func (in *intruder) drafts() (drafts []Obj) {
	v := in.on
	ways := []Obj{{"fact_type": v.thread}, {"idempotency_key": v.capability}, {"fact_type": v.capability + ".request", "semantic_kind": "observation", "subject_key": "subject"}}
	for _, id := range v.facts {
		ways = append(ways, Obj{"parent_fact_id": id}, Obj{"causation_chain": []string{id}}, Obj{"after": []string{id}}, Obj{"supersedes": id},
			Obj{"payload": Obj{protocol.InputsField: []string{id}}}, Obj{"fact_type": "thread." + id})
	}
	for _, way := range ways {
		drafts = append(drafts, With(task(v.shared, "hello"), way))
	}
	return drafts
}

// writes are the intruder's writes on facts, as a batch or a socket carries them.
func (in *intruder) writes() (writes []Obj) {
	for _, draft := range in.drafts() {
		writes = append(writes, Obj{"path": "/facts", "body": With(in.proves, draft)})
	}
	for _, route := range server.Routes() {
		if path, ok := strings.CutPrefix(route.Pattern, "POST /facts/{id}"); ok {
			for _, id := range in.on.facts {
				writes = append(writes, Obj{"path": "/facts/" + id + path, "body": in.proves})
			}
		}
	}
	return writes
}

// tryRoutes sends each route a body that has what any of them needs.
func (in *intruder) tryRoutes() {
	body := With(With(task(in.on.shared, "hello"), in.proves), Obj{
		"name": "intruder", "version": "2.0.0", "schema": Obj{}, "paused": true, "role": "reader", "space": in.on.space, "requests": []Obj{},
	})
	for _, route := range server.Routes() {
		method, pattern, _ := strings.Cut(route.Pattern, " ")
		for _, id := range in.on.idsFor(pattern) {
			path := strings.NewReplacer("{id}", id, "{blob}", in.on.file.BlobID, "{$}", "").Replace(pattern)
			reply := in.try(route.Pattern, method, anyWildcard.ReplaceAllString(path, "0"), With(body, moreFields[route.Pattern]), protocol.TaskHeader, in.on.facts[1])
			if made, _ := reply.Obj()["key"].(string); made != "" {
				in.hear("a key that it made", string(key(made).call(in.t, "GET", "/facts", nil).Body))
			}
		}
	}
	for _, query := range []string{"fact_type=" + in.on.thread, "parent_fact_id=" + in.on.facts[2], "source_claw_id=" + in.on.claw, "state=published&only_tasks=true"} {
		in.try("GET /facts", "GET", "/facts?"+query, nil, protocol.TaskHeader, in.on.facts[2])
	}
	for some := range slices.Chunk(in.writes(), 50) {
		in.try("POST /batch", "POST", "/batch", Obj{"requests": some})
	}
}

var anyWildcard = regexp.MustCompile(`\{.*?\}`)

// listen opens each socket that it can, and sends every frame on it. done returns once those have been answered.
func (in *intruder) listen() (done func()) {
	var sockets []*websocket.Conn
	send := func(conn *websocket.Conn, frame Obj) {
		text, _ := json.Marshal(frame)
		_ = conn.Write(context.Background(), websocket.MessageText, text) // the bus may have hung up
	}
	var listening sync.WaitGroup
	for _, claw := range []string{protocol.Watcher, in.on.claw, in.claw} {
		conn, _, err := websocket.Dial(in.t.Context(), "ws"+strings.TrimPrefix(in.url(), "http")+"/ws/"+claw, nil)
		if err != nil {
			continue
		}
		conn.SetReadLimit(-1)
		sockets = append(sockets, conn)
		name := "the socket of " + claw
		listening.Go(func() {
			for _, frame, err := conn.Read(in.t.Context()); err == nil; _, frame, err = conn.Read(in.t.Context()) {
				in.hear(name, string(frame))
			}
			in.hear(name, "closed")
		})
		for _, action := range append(protocol.Actions, protocol.Subscribe) {
			for _, filter := range []Obj{{"capability_offer": []string{in.on.capability}}, {"fact_type_patterns": []string{"*"}}, {}} {
				send(conn, Obj{"action": action, "token": in.proves["token"], "filter": filter})
			}
		}
		if claw == in.claw {
			for i, write := range in.writes() {
				send(conn, With(write, Obj{"action": protocol.Call, "id": i + 1}))
			}
			in.await(name, `"answer_to"`, len(in.writes()))
		}
		in.await(name, `"subscribed"`, 1)
	}
	return func() {
		time.Sleep(Patience() / 10) // for events that are on their way
		for _, conn := range sockets {
			_ = conn.CloseNow()
		}
		listening.Wait()
	}
}

func (in *intruder) await(tried, text string, times int) {
	drive.Eventually(in.t, tried+" has sent "+text, func() bool {
		in.mu.Lock()
		defer in.mu.Unlock()
		return strings.Count(in.heard[tried], text) >= times || strings.HasSuffix(in.heard[tried], "closed")
	})
}

func (in *intruder) rpc(path, method string, params Obj) Reply {
	return in.try(method, "POST", path, Obj{"jsonrpc": "2.0", "id": Unique(), "method": method, "params": params})
}

// tryTools calls each tool that the bus lists, with those arguments that it takes.
func (in *intruder) tryTools() {
	var listed struct {
		Result struct {
			Tools []struct {
				Name        string
				InputSchema struct{ Properties Obj }
			}
		}
	}
	_ = json.Unmarshal(newIntruder(in.t.(*testing.T), in.on.admin, in.on).rpc("/mcp/lister", "tools/list", nil).Body, &listed)
	if len(listed.Result.Tools) == 0 {
		in.t.Fatal("the bus lists no tool")
	}
	for _, tool := range listed.Result.Tools {
		tried := map[string]bool{}
		for _, id := range append([]string{""}, in.on.facts...) {
			arguments := With(task(in.on.shared, "hello"), Obj{"fact_id": id, "text": "Yes?", "wait_seconds": 0, "parent_fact_id": id, "action": "contradict", "fact_type": in.on.capability})
			maps.DeleteFunc(arguments, func(name string, value any) bool { return tool.InputSchema.Properties[name] == nil || value == "" })
			if text := fmt.Sprint(arguments); !tried[text] {
				tried[text] = true
				in.rpc("/mcp/intruder?fact_type_patterns=*", "tools/call", Obj{"name": tool.Name, "arguments": arguments})
			}
		}
	}
	uri := "factbus:///facts/" + in.on.facts[0] + "/files/" + in.on.file.BlobID
	in.rpc("/mcp/intruder", "resources/read", Obj{"uri": uri})
	in.rpc("/mcp/intruder", "tools/call", Obj{"name": "fact_bus_query", "arguments": Obj{"uri": uri}})
	in.rpc("/mcp/intruder", "tools/call", Obj{"name": "fact_bus_publish", "arguments": With(task(in.on.shared, "hello"), Obj{"files": []Obj{{"uri": uri}}})})
}

// tryA2A calls each method of the library's interface. A message goes to a skill that nobody offers in the intruder's space, or names a fact.
func (in *intruder) tryA2A() {
	for method := range reflect.TypeFor[a2asrv.RequestHandler]().Methods() {
		for _, id := range in.on.facts[:3] {
			message := Obj{"messageId": Unique(), "role": "ROLE_USER", "parts": []Obj{{"text": "hello"}}, "referenceTaskIds": []string{id}}
			in.rpc("/a2a/"+in.on.shared, method.Name, Obj{"id": id, "taskId": id, "contextId": id, "message": message, "includeArtifacts": true})
		}
	}
	for _, method := range []string{"tasks/get", "tasks/cancel", "tasks/resubscribe"} {
		in.rpc("/a2a", method, Obj{"id": in.on.facts[1]})
	}
}

func (in *intruder) tryEverything() {
	done := in.listen()
	in.on.stir()
	in.tryTools()
	in.tryA2A()
	in.tryRoutes()
	done()
}

// leaks lists what it tried that brought it a marked text.
func (in *intruder) leaks() (leaks []string) {
	for tried, told := range in.heard {
		if at := strings.Index(told, mark); at >= 0 {
			leaks = append(leaks, tried+": …"+told[max(0, at-200):min(len(told), at+50)])
		}
	}
	return leaks
}
