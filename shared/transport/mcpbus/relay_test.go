package mcpbus_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http/httptest"
	"strings"
	"testing"

	"factbus/shared/protocol"
	"factbus/shared/transport/mcpbus"
	"factbus/tests/harness/rpctest"
)

// relay returns a function that sends a line, and then expects an answer for each text.
func relay(t *testing.T, busURL string) func(line string, wanted ...string) {
	in, toRelay := io.Pipe()
	fromRelay, out := io.Pipe()
	ended := make(chan error)
	go func() {
		ended <- mcpbus.Relay{BusURL: busURL, Claw: protocol.ConnectRequest{Name: "a"}}.Serve(t.Context(), in, out)
	}()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	answers := bufio.NewScanner(fromRelay)
	return func(line string, wanted ...string) {
		t.Helper()
		fmt.Fprint(toRelay, line+"\r\n")
		for _, want := range wanted {
			if answers.Scan(); !strings.Contains(answers.Text(), want) {
				t.Errorf("%.100s: want %s in %.600s", line, want, answers.Text())
			}
		}
	}
}

func TestTheRelayAnswersABadLineAndGoesOn(t *testing.T) {
	away := httptest.NewServer(nil)
	away.Close()
	send := relay(t, away.URL)
	send("hello", "-32700")
	send("")
	send(strings.Repeat("x", 9<<20), "8 MiB")
	send(start("no/such")+`{}}`, "-32601")
	send("\uFEFF"+start("tools/list")+`{}}`, `"id":`+longID+`,"result"`)
	send(tool("sense", `{}`), "did not answer")
}

func TestACancelOverStdioPutsBackWhatWasTold(t *testing.T) {
	e := rpctest.New(t, mcpbus.Routes, "/mcp/a")
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	task := publish(e, `{"fact_type":"a"}`)
	e.Expect(tool("claim", task), "success")
	e.Expect(tool("resolve", task), "success")

	send := relay(t, server.URL)
	send(tool("sense", `{}`), "fact_resolved")
	// A batch is answered when all of it is done, so the ping's answer shows that the cancel has arrived.
	send(`[{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":`+longID+`}},`+start("ping")+`{}}]`, "result")
	e.Expect(tool("sense", `{}`), "fact_resolved")
}
