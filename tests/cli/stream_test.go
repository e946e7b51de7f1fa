package cli_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

func awaitOutput(t *testing.T, p *drive.Process, text string) {
	t.Helper()
	drive.Eventually(t, "it has printed "+text, func() bool { return p.Ended() || strings.Contains(p.Stdout.String(), text) })
	same(t, p.Ended(), false)
}

// gate returns a line of shell that waits, and the function that lets it go on.
func (u user) gate() (wait string, open func()) {
	path := u.t.TempDir() + "/open"
	return fmt.Sprintf("until [ -e %s ]; do sleep 0.02; done; ", path), func() { u.Output("touch", path) }
}

func TestACommandsOutputComesAsItIsMade(t *testing.T) {
	u := newUser(t)
	wait, open := u.gate()
	u.script("job", "echo first; "+wait+"seq 40 >&2; seq 10000")
	asking := u.Start("factbus", "ask", "--stream", "job", "x")
	awaitOutput(t, asking, "first")
	open()
	asking.Expect(0)
	want := "first\n" + u.Output("seq", "10000") + "\n"
	same(t, asking.Stdout.String(), want)
	says(t, asking.Stderr.String(), u.Output("seq", "40"))

	late := u.run("get", "--stream", u.facts("query", "job.request")[0].ID)
	same(t, late.Stdout.String(), want)
	plain := u.run("ask", "job", "x")
	same(t, plain.Stdout.String()+plain.Stderr.String(), want)
}

func TestPastTheLimitOfAStreamTheResultStillComesWhole(t *testing.T) {
	u := newUser(t)
	u.script("job", "seq 1300000")
	asking := u.run("ask", "--stream", "job", "x")
	says(t, asking.Stderr.String(), "at its limit of 8 MiB")
	same(t, asking.Stdout.String() == u.Output("seq", "1300000")+"\n", true)
}

func TestAStreamNeverReadsAsOneAnswerWhenItIsTwo(t *testing.T) {
	u := newUser(t)
	u.script("job", `read -r how; eval "$how"`)
	for how, want := range map[string]string{
		`printf half; [ $FACTBUS_ATTEMPT = 2 ] || exit 1; echo " and whole"`: "half\n[factbus: attempt 1 did not finish, and attempt 2 starts again]\nhalf and whole\n",
		`printf half; exit 65`:    "half\n[factbus: the task died, so this answer is not whole]\n",
		`printf '{ "a": 1 }\n'`:   "{ \"a\": 1 }\n",
		`printf 'no line end'`:    "no line end\n",
		`printf 'blank line\n\n'`: "blank line\n\n",
	} {
		same(t, u.run("ask", "--stream", "job", how).Stdout.String(), want)
	}
}

func TestAModelStreamsItsAnswerAndNotItsReasoning(t *testing.T) {
	u := newUser(t)
	replies := make(chan chan string, 1)
	u.Worker("-c", "job", "--model", "m", "--chat", outside.Model(t, func(c outside.Conversation) outside.Reply {
		if strings.Contains(c.User, "unopened") {
			return outside.Reply{Text: "secret\n</think>\n42"}
		}
		return outside.Reply{Text: "<th", More: <-replies}
	}))
	ask := func(pieces ...string) {
		more := make(chan string)
		replies <- more
		asking := u.Start("factbus", "ask", "--stream", "job", "x")
		for _, piece := range pieces {
			more <- piece
		}
		awaitOutput(t, asking, "The")
		more <- " end."
		close(more)
		asking.Expect(0)
		same(t, asking.Stdout.String(), "The end.\n")
	}
	ask("ink>secret</thi", "nk>\n\nThe")

	same(t, u.output("ask", "job", "unopened"), "42")
	ask("ought of a secret", "\n</think>\nThe")
}

func TestAnA2AAgentsChunksComeAsTheyAreMade(t *testing.T) {
	u := newUser(t)
	wait, open := u.gate()
	u.script("far", "echo first; "+wait+"echo halfway >&2; echo second")
	u.Worker("-c", "near", "--a2a", u.bus.URL+"/a2a/far")
	asking := u.Start("factbus", "ask", "--stream", "near", "x")
	awaitOutput(t, asking, "first")
	open()
	asking.Expect(0, "halfway")
	same(t, asking.Stdout.String(), "first\nsecond\n")
}

func TestAnMCPHostThatAsksForProgressGetsEveryLine(t *testing.T) {
	u := newUser(t)
	u.script("job", `echo began >&2; read -r go; until [ -e "$go" ]; do sleep 0.02; done; seq 40 >&2; echo done`)
	for _, transport := range []mcp.Transport{
		overHTTP(u.bus.URL + "/mcp/alice"),
		&mcp.CommandTransport{Command: harness.Command(nil, "mcp", "bob", "--url", u.bus.URL)},
	} {
		var heard drive.Buffer
		gate := t.TempDir() + "/open"
		options := &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
			fmt.Fprintln(&heard, r.Params.ProgressToken, r.Params.Progress, r.Params.Message)
			_ = os.WriteFile(gate, nil, 0o600) // or the test times out
		}}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil)
		if err != nil {
			t.Fatal(err)
		}
		id := u.output("ask", "--detach", "job", gate)
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{
			Meta: mcp.Meta{"progressToken": "mine"}, Name: "fact_bus_query", Arguments: map[string]any{"fact_id": id, "wait_seconds": 20},
		})
		if err != nil {
			t.Fatal(err)
		}
		says(t, result.Content[0].(*mcp.TextContent).Text, "done")
		drive.Eventually(t, "the last line has come", func() bool { return strings.Contains(heard.String(), "mine 41 "+id+": 40") })
		_ = session.Close()
	}
}
