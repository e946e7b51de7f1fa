package main

import (
	"context"
	"strings"

	"github.com/coder/websocket"
)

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
		"/facts?limit=20", "/health", "/stats", "/claws", "/claws/ID", "/claws/ID/activity", "/capabilities/echo", "/whoami", "/overview", "/history", "/schemas", "/schemas/typed",
		"/admin/dead-letter?limit=20", "/admin/metrics", "/admin/keys", "/metrics", "/openapi.json", "/", "/.well-known/agent-card.json",
	} {
		s.route("GET "+path, s.id, "")
	}
}

func (s *survey) socket() {
	var conn *websocket.Conn
	listener := connect(s.server, `,"fact_type_patterns":["nothing"]`)
	s.time("open a socket, and subscribe", func() { conn = listener.subscribe() })
	defer conn.CloseNow()
	for _, action := range []string{"heartbeat", "update_filter"} {
		s.time("a socket's "+action, func() {
			check(conn.Write(context.Background(), websocket.MessageText, []byte(`{"action":"`+action+`"}`)))
			_, _, err := conn.Read(context.Background())
			check(err)
		})
	}
}

// keys comes last, since from the first key on every request needs one.
func (s *survey) keys() {
	s.url += "/k/" + field(s.call("POST", "/admin/keys", `{"role":"admin"}`), "key")
	for range surveyRounds {
		s.route("DELETE /admin/keys/ID", field(s.route("POST /admin/keys", "", `{}`), "key_id"), "")
		s.command("keys revoke ID", field(s.command("keys create --json", "", ""), "key_id"), "")
	}
}
