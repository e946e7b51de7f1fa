package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"factbus/shared/protocol"
)

// A claw speaks to factbus through net/http, for what the Go client has no call for and for timing single routes.
type claw struct {
	url, id, who string
	http         *http.Client
	answer       bytes.Buffer
}

// dialHTTP returns a claw that is not registered, with a connection of its own.
func dialHTTP(server *process) *claw {
	return &claw{url: server.url(), http: &http.Client{Transport: new(http.Transport)}}
}

func connect(server *process, filter string) *claw {
	c := dialHTTP(server)
	answer := c.call("POST", "/claws/connect", `{"name":"bench","max_concurrent_claims":100`+filter+`}`)
	c.id = field(answer, "claw_id")
	c.who = fmt.Sprintf(`"claw_id":%q,"source_claw_id":%q,"token":%q`, c.id, c.id, field(answer, "token"))
	return c
}

// call returns the body of a success. It is good until the next call.
func (c *claw) call(method, path, body string) []byte {
	request := must(http.NewRequest(method, c.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response := must(c.http.Do(request))
	defer response.Body.Close()
	c.answer.Reset()
	must(io.Copy(&c.answer, response.Body))
	if response.StatusCode >= 300 {
		check(fmt.Errorf("%s %s: %s %.300s", method, path, response.Status, &c.answer))
	}
	return c.answer.Bytes()
}

// field finds the first string with a name, at any depth.
func field(json []byte, name string) string {
	_, rest, _ := bytes.Cut(json, []byte(`"`+name+`":"`))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(value)
}

func (c *claw) draft(fields, payload string) string {
	return `{` + c.who + `,` + fields + `,"payload":` + payload + `}`
}

func (c *claw) publish(fields, payload string) string {
	return field(c.call("POST", "/facts", c.draft(fields, payload)), "fact_id")
}

func (c *claw) act(verb, id string) { c.call("POST", "/facts/"+id+"/"+verb, `{`+c.who+`}`) }

type batchAnswer struct {
	Responses []struct {
		Status int           `json:"status"`
		Body   protocol.Fact `json:"body"`
	} `json:"responses"`
}

// batch sends count requests at once, and returns their facts' ids.
func (c *claw) batch(count int, request func(i int) (path, body string)) (ids []string) {
	var all strings.Builder
	for i := range count {
		path, body := request(i)
		all.WriteString(`,{"path":"` + path + `","body":`)
		all.WriteString(body)
		all.WriteString(`}`)
	}
	answer := c.call("POST", "/batch", `{"requests":[`+all.String()[1:]+`]}`)
	for _, response := range decode[batchAnswer](answer).Responses {
		if response.Status < 300 {
			ids = append(ids, response.Body.ID)
		}
	}
	if len(ids) != count {
		check(fmt.Errorf("a batch was refused in part: %.300s", answer))
	}
	return ids
}

func (c *claw) publishAll(count int, fields string, payload func() string) []string {
	return c.batch(count, func(int) (string, string) { return "/facts", c.draft(fields, payload()) })
}

func (c *claw) finishAll(ids []string) {
	for _, verb := range []string{"/claim", "/resolve"} {
		c.batch(len(ids), func(i int) (string, string) { return "/facts/" + ids[i] + verb, `{` + c.who + `}` })
	}
}

const task = `"fact_type":"bench.task","semantic_kind":"request"`

// subscribe opens a socket, and returns once the bus has confirmed it.
func (c *claw) subscribe() *websocket.Conn {
	conn, _, err := websocket.Dial(context.Background(), c.url+"/ws/"+c.id, &websocket.DialOptions{HTTPClient: c.http})
	check(err)
	conn.SetReadLimit(1 << 20)
	check(conn.Write(context.Background(), websocket.MessageText, []byte(`{"action":"subscribe"}`)))
	_, _, err = conn.Read(context.Background())
	check(err)
	return conn
}
