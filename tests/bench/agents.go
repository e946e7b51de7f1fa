package main

import (
	"fmt"
	"strings"
	"time"
)

func (s *survey) rpc(name, path, method, params string) (answer string) {
	s.time(name, func() {
		answer = string(s.call("POST", path, `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`))
	})
	checkRPC(name, answer)
	return answer
}

func checkRPC(name, answer string) {
	if !strings.Contains(answer, `"result":`) || strings.Contains(answer, `"isError":true`) {
		check(fmt.Errorf("%s: %.400s", name, answer))
	}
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
	s.rpc("A2A SendStreamingMessage, to its end", "/a2a/echo", "SendStreamingMessage", message(""))
	answer = s.rpc("A2A SendMessage, at once", "/a2a/idle", "SendMessage", message(`,"configuration":{"returnImmediately":true}`))
	_, created, _ = strings.Cut(answer, `"task":`)
	s.rpc("A2A CancelTask", "/a2a/idle", "CancelTask", `{"id":"`+field([]byte(created), "id")+`"}`)
	s.rpc("A2A ListTasks", "/a2a/echo", "ListTasks", `{"pageSize":10}`)
}
