package main

import (
	"crypto/rand"
	"fmt"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// interfaces measures the trip with one end replaced: the workers by `factbus work -- cat`, or the callers by MCP or A2A clients.
func interfaces() {
	var shapes []shape
	for _, bytes := range []int{512, 32 << 10} {
		shapes = append(shapes, shape{clients: 1, bytes: bytes, workers: 1}, shape{clients: 64, bytes: bytes, workers: 8})
	}
	printTrips(compare(shapes,
		peer{name: "Go client", measure: tripRate(startFactbus, factbusTeam(goWorkers, goCaller))},
		peer{name: "work -- cat", measure: tripRate(startFactbus, factbusTeam(commandWorkers, goCaller))},
		peer{name: "MCP", measure: tripRate(startFactbus, factbusTeam(goWorkers, mcpCaller))},
		peer{name: "A2A", measure: tripRate(startFactbus, factbusTeam(goWorkers, a2aCaller))},
	))
}

// callRPC returns the result of a JSON-RPC call.
func callRPC[Result any](c *claw, path, method, params string) Result {
	answer := c.call("POST", path, `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`)
	reply := decode[struct {
		Result *Result `json:"result"`
	}](answer)
	if reply.Result == nil {
		check(fmt.Errorf("%s: %.400s", method, answer))
	}
	return *reply.Result
}

type textPart struct {
	Text string `json:"text"`
}

type toolResult struct {
	Content []textPart `json:"content"`
	IsError bool       `json:"isError"`
}

type toolFact struct {
	ID      string        `json:"fact_id"`
	Payload protocol.JSON `json:"payload"`
	Results []toolFact    `json:"results"`
}

// mcpCaller publishes with one tool call, and waits for the result with another.
func mcpCaller(r *round, name string) caller {
	c := dialHTTP(r.server)
	tool := func(tool, arguments string) toolFact {
		result := callRPC[toolResult](c, "/mcp/"+name, "tools/call", `{"name":"fact_bus_`+tool+`","arguments":{`+arguments+`}}`)
		if result.IsError {
			check(fmt.Errorf("%s: %v", tool, result.Content))
		}
		return decode[toolFact]([]byte(single(result.Content).Text))
	}
	return func(sent []byte) []byte {
		task := tool("publish", `"fact_type":"echo.request","semantic_kind":"request","need_capabilities":["`+capability+`"],"payload":`+string(sent))
		return single(tool("query", `"fact_id":"`+task.ID+`","wait_seconds":20`).Results).Payload
	}
}

type sentMessage struct {
	Task struct {
		Artifacts []struct {
			Parts []textPart `json:"parts"`
		} `json:"artifacts"`
	} `json:"task"`
}

// a2aCaller makes one blocking send. A payload has the form of a text part.
func a2aCaller(r *round, _ string) caller {
	c := dialHTTP(r.server)
	return func(sent []byte) []byte {
		message := `{"message":{"messageId":"` + rand.Text() + `","role":"ROLE_USER","parts":[` + string(sent) + `]}}`
		task := callRPC[sentMessage](c, "/a2a/"+capability, "SendMessage", message).Task
		return payload.OfText(single(single(task.Artifacts).Parts).Text)
	}
}
