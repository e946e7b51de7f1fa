package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A survey times every call of every interface, one at a time, for each kind of payload.
type survey struct {
	*claw
	server  *process
	payload func() string
	column  string
	names   []string
	times   map[[2]string][]float64
}

// routes prints the median of each call, the slowest first.
func routes() {
	s := &survey{times: map[[2]string][]float64{}}
	columns := []string{"512 B", "90 KiB", "90 KiB 中文"}
	chinese := func() string {
		return `{"text":"` + strings.Repeat("请审查这段代码，并说明理由。", 90<<10/42) + `"}`
	}
	for i, payload := range []func() string{payloads(512), payloads(90 << 10), chinese} {
		s.server = startFactbus()
		s.claw, s.column, s.payload = connect(s.server, `,"fact_type_patterns":["bench.*"]`), columns[i], payload
		s.call("PUT", "/schemas/typed", `{"schema":{"properties":{"text":{"type":"string"}},"required":["text"]}}`)
		worker := exec.Command(*factbus, "work", "--url", s.url, "--capability", "echo", "--", "cat")
		check(worker.Start())
		for range 21 {
			s.writes()
			s.reads()
			s.tools()
			s.commands()
		}
		_ = worker.Process.Kill()
		_ = worker.Wait() // it reports the kill
		s.server.remove()
	}
	median := func(name, column string) float64 { return percentile(s.times[[2]string{name, column}], 50) }
	slices.SortFunc(s.names, func(a, b string) int { return cmp.Compare(median(b, columns[1]), median(a, columns[1])) })
	fmt.Printf("\n%-44s %10s %10s %10s\n", "median ms, by payload", columns[0], columns[1], columns[2])
	for _, name := range s.names {
		fmt.Printf("%-44s %10.2f %10.2f %10.2f\n", name, median(name, columns[0]), median(name, columns[1]), median(name, columns[2]))
	}
}

func (s *survey) time(name string, call func()) {
	if !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
	start := time.Now()
	call()
	s.times[[2]string{name, s.column}] = append(s.times[[2]string{name, s.column}], milliseconds(start))
}

// route times a request. The id takes the place of ID in the route.
func (s *survey) route(route, id, body string) (answer []byte) {
	method, path, _ := strings.Cut(strings.Replace(route, "ID", id, 1), " ")
	s.time(route, func() { answer = s.call(method, path, body) })
	return answer
}

func (s *survey) writes() {
	who := `{` + s.who + `}`
	id := field(s.route("POST /facts", "", s.draft(task+`,"max_attempts":1`, s.payload())), "fact_id")
	for _, verb := range []string{"claim", "renew", "release", "claim", "fail"} {
		s.route("POST /facts/ID/"+verb, id, who)
	}
	s.route("POST /admin/facts/ID/redispatch", id, "")
	s.route("POST /claims/next", "", who)
	s.route("POST /facts/ID/resolve", id, `{`+s.who+`,"result_facts":[{"fact_type":"result","payload":`+s.payload()+`}]}`)
	s.route("GET /facts/ID/tree", id, "")
	s.time("POST /facts, with a schema", func() { id = s.publish(`"fact_type":"typed"`, s.payload()) })
	s.route("POST /schemas/typed/validate", "", `{"payload":`+s.payload()+`}`)
	s.route("PUT /schemas/ID", id, `{"schema":{"type":"object"}}`)
	s.route("GET /facts/ID/why", id, "")
	s.route("GET /facts/ID", id, "")

	var other *claw
	s.time("POST /claws/connect", func() { other = connect(s.server, "") })
	s.route("POST /facts/ID/corroborate", id, `{`+other.who+`}`)
	s.route("POST /facts/ID/contradict", id, `{`+other.who+`}`)
	for _, route := range []string{"POST /claws/ID/heartbeat", "POST /admin/claws/ID/isolate", "POST /admin/claws/ID/restore", "POST /claws/ID/disconnect"} {
		s.route(route, other.id, `{`+other.who+`}`)
	}
	s.route("POST /facts/ID/cancel", id, who)
	s.route("DELETE /admin/facts/ID", s.publish(task, s.payload()), "")
	s.route("POST /admin/facts/cleanup", "", `{"dry_run":true}`)
	s.time("POST /batch of 10 publishes", func() { s.publishAll(10, `"fact_type":"news","mode":"broadcast"`, s.payload) })
}

func (s *survey) reads() {
	for _, path := range []string{
		"/facts?limit=20", "/health", "/stats", "/claws", "/claws/ID", "/claws/ID/activity", "/whoami", "/overview", "/history", "/schemas", "/schemas/typed",
		"/admin/dead-letter?limit=20", "/admin/metrics", "/admin/keys", "/metrics", "/openapi.json", "/", "/.well-known/agent-card.json",
	} {
		s.route("GET "+path, s.id, "")
	}
}

func (s *survey) rpc(name, path, method, params string) (answer string) {
	s.time(name, func() {
		answer = string(s.call("POST", path, `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`))
	})
	if strings.Contains(answer, `"error":{`) || strings.Contains(answer, `"isError":true`) {
		check(fmt.Errorf("%s: %.400s", name, answer))
	}
	return answer
}

// tools calls MCP and A2A.
func (s *survey) tools() {
	tool := func(name, arguments string) {
		s.rpc("MCP "+name, "/mcp/bench?fact_type_patterns=mcp", "tools/call", `{"name":"fact_bus_`+name+`","arguments":{`+arguments+`}}`)
	}
	fact := `"fact_id":"` + s.publish(`"fact_type":"mcp"`, s.payload()) + `"`
	tool("publish", `"fact_type":"news","mode":"broadcast","payload":`+s.payload())
	tool("sense", "")
	tool("query", "")
	tool("get_schema", `"fact_type":"typed"`)
	tool("validate", fact+`,"action":"corroborate"`)
	for _, name := range []string{"claim", "release", "claim", "resolve"} {
		tool(name, fact)
	}
	message := func(more string) string {
		return fmt.Sprintf(`{"message":{"messageId":"%d","role":"ROLE_USER","parts":[%s]}%s}`, time.Now().UnixNano(), s.payload(), more)
	}
	answer := s.rpc("A2A SendMessage, to its answer", "/a2a/echo", "SendMessage", message(""))
	_, created, _ := strings.Cut(answer, `"task":`)
	s.rpc("A2A GetTask", "/a2a/echo", "GetTask", `{"id":"`+field([]byte(created), "id")+`"}`)
	s.rpc("A2A ListTasks", "/a2a/echo", "ListTasks", `{"pageSize":10}`)
}

// commands include the start of the process.
func (s *survey) commands() {
	id := s.publish(`"fact_type":"cli"`, s.payload())
	for _, command := range []string{"ask echo", "publish news - --mode broadcast", "query", "get ID", "tree ID", "claws", "schemas list", "dead-letters", "cancel ID", "redispatch ID", "keys list"} {
		run := exec.Command(*factbus, append(strings.Fields(strings.Replace(command, "ID", id, 1)), "--url", s.url)...)
		run.Stdin = strings.NewReader(s.payload())
		s.time("factbus "+command, func() {
			if output, err := run.CombinedOutput(); err != nil {
				check(fmt.Errorf("factbus %s: %w: %.400s", command, err, output))
			}
		})
	}
}
