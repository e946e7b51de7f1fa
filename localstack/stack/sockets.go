package stack

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/coder/websocket"

	"factbus/infra/template"
)

// API Gateway's limits.
const (
	largestFrameIn  = 32 << 10
	largestFrameOut = 128 << 10
	longestSocket   = 2 * time.Hour
)

// startSockets plays the WebSocket API.
func (s *Stack) startSockets() error {
	declared, err := template.All[struct{ RouteKey, Target string }](s.Template, "AWS::ApiGatewayV2::Route")
	if err != nil {
		return err
	}
	routes := map[string]*pool{}
	for _, route := range declared {
		var integration struct{ IntegrationURI string }
		if err := s.Template.Decode(path.Base(route.Target), &integration); err != nil {
			return err
		}
		routes[route.RouteKey] = s.pools[strings.TrimSuffix(path.Base(path.Dir(integration.IntegrationURI)), ".Arn")]
	}
	s.SocketURL = s.serve(func(w http.ResponseWriter, r *http.Request) { s.serveSocket(w, r, routes) }) + stage
	return nil
}

func (s *Stack) serveSocket(w http.ResponseWriter, r *http.Request, routes map[string]*pool) {
	if r.URL.Path != stage || r.Header.Get("Upgrade") == "" {
		http.Error(w, `{"message":"Forbidden"}`, http.StatusForbidden)
		return
	}
	id := rand.Text()[:15] + "="
	call := func(route, eventType string, event events.APIGatewayWebsocketProxyRequest) events.APIGatewayProxyResponse {
		event.RequestContext = events.APIGatewayWebsocketProxyRequestContext{ConnectionID: id, RouteKey: route, EventType: eventType, Stage: stage[1:]}
		answer := events.APIGatewayProxyResponse{StatusCode: http.StatusBadGateway}
		if err := routes[route].invoke(event, &answer); err != nil {
			fmt.Fprintln(&s.log, "ERROR", err)
		}
		return answer
	}
	handshake := events.APIGatewayWebsocketProxyRequest{Headers: lastOf(r.Header), QueryStringParameters: lastOf(r.URL.Query())}
	if answer := call("$connect", "CONNECT", handshake); answer.StatusCode != http.StatusOK {
		writeAnswer(w, answer)
		return
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // the gateway checks no origin
	if err != nil {
		return
	}
	conn.SetReadLimit(largestFrameIn)
	s.sockets.Store(id, conn)
	life, cancel := context.WithTimeout(s.ctx, longestSocket)
	defer cancel()
	for {
		_, frame, err := conn.Read(life)
		if err != nil {
			break
		}
		go call("$default", "MESSAGE", events.APIGatewayWebsocketProxyRequest{Body: string(frame)})
	}
	s.sockets.Delete(id)
	_ = conn.CloseNow()
	call("$disconnect", "DISCONNECT", events.APIGatewayWebsocketProxyRequest{})
}

// manageSocket plays @connections.
func (s *Stack) manageSocket(call *Call) (status int) {
	found, _ := s.sockets.Load(call.Socket)
	conn, open := found.(*websocket.Conn)
	switch {
	case !open:
		return http.StatusGone
	case call.Operation == "DeleteConnection":
		s.sockets.Delete(call.Socket)
		go func() { _ = conn.Close(websocket.StatusNormalClosure, "") }()
		return http.StatusNoContent
	case len(call.Request) > largestFrameOut:
		return http.StatusRequestEntityTooLarge
	case conn.Write(s.ctx, websocket.MessageText, call.Request) != nil:
		return http.StatusGone
	}
	return http.StatusOK
}
