package mcpbus_test

import (
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/transport/mcpbus"
	"factbus/tests/harness/rpctest"
)

const longID = "1234567890123456789"

func start(method string) string {
	return `{"jsonrpc":"2.0","id":` + longID + `,"method":"` + method + `","params":`
}

func startTool(name string) string {
	return start("tools/call") + `{"name":"fact_bus_` + name + `","arguments":`
}

func tool(name, arguments string) string { return startTool(name) + arguments + `}}` }

var factID = regexp.MustCompile(`fact_id\\":\\"(\w+)`)

// publish returns the arguments that name the new fact.
func publish(e rpctest.Endpoint, arguments string) string {
	return `{"fact_id":"` + factID.FindStringSubmatch(e.Expect(tool("publish", arguments), "success"))[1] + `"}`
}

func TestAnUnknownArgumentIsRefusedByName(t *testing.T) {
	e := rpctest.New(t, mcpbus.Routes, "/mcp/a")
	for call, name := range map[string]string{
		tool("resolve", `{"fact_id":"x","results":[]}`):                                  `\"results\" is not`,
		tool("resolve", `{"fact_id":"x","result_facts":[{"fact_type":"r","text":"4"}]}`): "result_facts.0.text",
		tool("resolve", `{"result_facts":[{}],"result_facts":[]}`):                       "result_facts is given twice",
		tool("release", `{"fact_id":"x","result_facts":[]}`):                             `\"result_facts\" is not`,
		tool("publish", `{"fact_type":"a","Payload":{}}`):                                "Payload",
		tool("get_schema", `{"fact_type":"a","payload":{}}`):                             `\"payload\" is not`,
		tool("query", `{"id":"x"}`):                                                      "fact_id",
		tool("sense", `{"wait":1}`):                                                      "wait_seconds",
	} {
		e.Expect(call, `"isError":true`, name)
	}
	publish(e, `{"fact_type":"a","priority":3.0,"payload":{"anything":[{"goes":1}]}}`)
}

func TestEachFaultOfACallHasItsCodeAndTheCallsID(t *testing.T) {
	e := rpctest.New(t, mcpbus.Routes, "/mcp/a/")
	ping := start("ping") + `{}}`
	for call, want := range map[string]string{
		ping:                                 `"result":{}`,
		`[` + ping + `,` + ping + `]`:        `},{"jsonrpc"`,
		start("no/such") + `{}}`:             "-32601",
		start("tools/call") + `null}`:        "-32602",
		tool("nothing", `{}`):                "-32602",
		tool("sense", `null`):                "count",
		strings.Replace(ping, "2.0", "1", 1): "-32600",
		start("ping") + `{"_meta":{"a":[` + strings.Repeat("0,", 50_000) + `0]}}}`: "more than 50000",
		tool("publish", strings.Repeat("[", 200)+strings.Repeat("]", 200)):         "more than 128 deep",
	} {
		e.Expect(call, `"id":`+longID+`,`, want)
	}
	e.Expect(`[`+strings.Repeat(ping+",", 20)+ping+`]`, "1 to 20")
	e.Expect(`{"jsonrpc":`, "-32700")
}

func TestASecondClaimSaysThatTheTaskWasHeld(t *testing.T) {
	e := rpctest.New(t, mcpbus.Routes, "/mcp/a")
	claim := tool("claim", publish(e, `{"fact_type":"a"}`))
	if first := e.Expect(claim, "success"); strings.Contains(first, "already") {
		t.Errorf("the first claim says %s", first)
	}
	e.Expect(claim, "already_held", "another session")
}

func TestOnlyATaskDiesOfAge(t *testing.T) {
	var ahead atomic.Int64
	e := rpctest.New(t, mcpbus.Routes, "/mcp/a", func(c *bus.Config) {
		c.Now = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	})
	chosen := publish(e, `{"fact_type":"a","semantic_kind":"request","ttl_seconds":300}`)
	news := publish(e, `{"fact_type":"b","mode":"broadcast"}`)
	for range 400 { // in small steps, since a leap would look like a bus that did not run
		ahead.Add(int64(time.Second))
		e.Post(tool("query", chosen))
	}
	e.Expect(tool("query", chosen), "dead")
	if got := e.Expect(tool("query", news), "fact_type"); strings.Contains(got, "dead") {
		t.Errorf("an old broadcast reads %s", got)
	}
}

func FuzzCall(f *testing.F) {
	rpctest.Fuzz(f, mcpbus.Routes, "/mcp/a",
		rpctest.Seed{Head: `[`, Middle: tool("query", `{"limit":1000}`) + `,`, Tail: `{}]`},
		rpctest.Seed{Head: startTool("sense"), Middle: `[`},
		rpctest.Seed{Head: startTool("resolve") + `{"result_facts":[`, Middle: `{},`, Tail: `{}]}}}`},
		rpctest.Seed{Head: startTool("publish") + `{"fact_type":"a","domain_tags":[`, Middle: `"",`, Tail: `"a"]}}}`},
		rpctest.Seed{Head: startTool("publish") + `{"fact_type":"a","payload":{"a":[`, Middle: `{},`, Tail: `{}]}}}}`},
		rpctest.Seed{Head: startTool("query") + `{"fact_type":"`, Middle: `*a`, Tail: `"}}}`},
		rpctest.Seed{Head: startTool("claim") + `{"fact_id":"`, Middle: `<`, Tail: `"}}}`},
		rpctest.Seed{Head: startTool("get_schema") + `{"fact_type":"`, Middle: `a`, Tail: `"}}}`},
		rpctest.Seed{Head: start("tools/call") + `{"name":"`, Middle: `<`, Tail: `"}}`},
		rpctest.Seed{Head: start("initialize") + `{"capabilities":{"experimental":{"a":[`, Middle: `{},`, Tail: `{}]}}}}`},
		rpctest.Seed{Head: `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":[`, Middle: `{},`, Tail: `1]}}`},
	)
}
