package durability

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

// stall sends the start of a request on each of many connections, and then neither sends nor reads.
func stall(t *testing.T, connections int, request string) {
	for range connections {
		conn, err := net.Dial("tcp", strings.TrimPrefix(wire.URL(), "http://"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		go fmt.Fprint(conn, request)
	}
}

func serveWithin(t *testing.T, megabytes int) {
	bus := harness.Serve(t, "--rate-limit", "0")
	t.Setenv("FACTBUS_URL", bus.URL)
	t.Cleanup(func() {
		if peak := peakMegabytes(t, bus.Process.Pid); peak > megabytes {
			t.Errorf("the bus took %d MB", peak)
		}
		bus.Kill()
	})
}

func largePayload() wire.Obj {
	return wire.Obj{"payload": wire.Obj{"text": strings.Repeat("x", 90<<10)}}
}

func TestSlowBodiesTakeBoundedMemoryAndHoldUpNobody(t *testing.T) {
	serveWithin(t, 300)
	c := wire.Connect(t, nil)
	stall(t, 300, "POST /facts HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n\r\n"+strings.Repeat(" ", 1_900_000))
	for range 20 {
		c.Publish("large", largePayload())
	}
}

func TestReadersThatNeverReadTakeBoundedMemoryAndHoldUpNobody(t *testing.T) {
	serveWithin(t, 400)
	c := wire.Connect(t, nil)
	for range 50 {
		c.Publish("large", largePayload())
	}
	stall(t, 100, strings.Repeat("GET /facts HTTP/1.1\r\nHost: localhost\r\n\r\n", 3))
	for range 3 {
		wire.Query(t, "limit=40", 40)
	}
}

func TestLongListsAreRefusedAsTheyAreRead(t *testing.T) {
	serveWithin(t, 150)
	var load sync.WaitGroup
	for path, list := range map[string]string{
		"/facts/x/resolve": `"result_facts":[{}`, "/batch": `"requests":[{}`, "/facts": `"domain_tags":[""`,
		"/claws/connect": `"modes":[""`, "/admin/facts/cleanup": `"fact_states":[""`,
	} {
		body := "{" + list + strings.Repeat(","+list[len(list)-2:], 690_000) + "]}"
		load.Go(func() {
			if answer, err := wire.Do("POST", wire.URL()+path, body); answer.Status != 422 || !strings.Contains(string(answer.Body), "too many items") {
				t.Errorf("%s answered %d %.200s, %v", path, answer.Status, answer.Body, err)
			}
		})
	}
	load.Wait()
}

func TestTheKeyIsCheckedBeforeTheBodyIsRead(t *testing.T) {
	serveWithin(t, 150)
	wire.Call(t, "POST", "/admin/keys", wire.Obj{"role": "admin"}).Want(t, 200)
	conn, err := net.Dial("tcp", strings.TrimPrefix(wire.URL(), "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "POST /facts HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n\r\n")
	var version, status string
	if _, err := fmt.Fscan(conn, &version, &status); status != "401" {
		t.Errorf("got %s, %v", status, err)
	}
}

func TestAFilterWhoseGlobsCostTooMuchIsRefused(t *testing.T) {
	serveWithin(t, 150)
	patterns := func(pattern string) []string { return slices.Repeat([]string{pattern}, 32) }
	wire.Connect(t, wire.Obj{"fact_type_patterns": patterns(strings.Repeat("team.", 40) + "*.review.needed")})
	for _, field := range []string{"fact_type_patterns", "subject_key_patterns"} {
		costly := wire.Obj{"name": "n", field: patterns("*" + strings.Repeat("a", 250))}
		wire.Call(t, "POST", "/claws/connect", costly).Want(t, 422)
		socket := wire.Connect(t, nil).Subscribe()
		socket.Send(wire.Obj{"action": "update_filter", "filter": costly})
		socket.Frame("code", "invalid")
	}
}
