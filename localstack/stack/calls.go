package stack

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"factbus/infra/template"
)

// Call is one request from a function to AWS.
type Call struct {
	Function   string
	Operation  string // DynamoDB's name for it, or PostToConnection or DeleteConnection
	Socket     string // of those two
	Request    []byte
	Status     int // 0 drops the connection without an answer
	Response   []byte
	Start, End time.Time
}

// An Interceptor stands between the functions and AWS. It lets a call through with forward, and may change its answer.
type Interceptor func(call *Call, forward func())

// Intercept replaces the interceptor. Nil removes it.
func (s *Stack) Intercept(interceptor Interceptor) { s.intercept.Store(&interceptor) }

// Refuse answers as DynamoDB does with one of its exceptions. The details are more fields of the answer.
func (c *Call) Refuse(exception string, details ...string) {
	c.Status = http.StatusBadRequest
	c.Response = fmt.Appendf(nil, `{%s}`, strings.Join(append(details, `"__type":"com.amazonaws.dynamodb.v20120810#`+exception+`"`), ","))
}

func (in *instance) callTable(w http.ResponseWriter, r *http.Request) {
	_, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	in.relay(w, r, &Call{Operation: operation}, func(call *Call) {
		if !in.may(call.Accesses()...) {
			call.Refuse("AccessDeniedException")
			return
		}
		request, _ := http.NewRequestWithContext(in.ctx, r.Method, in.stack.Moto.URL, bytes.NewReader(call.Request)) // its parts are valid
		request.Header = r.Header
		if response, err := http.DefaultClient.Do(request); err == nil {
			defer response.Body.Close()
			if call.Response, err = io.ReadAll(response.Body); err == nil {
				call.Status = response.StatusCode
			}
		}
	})
}

func (in *instance) callSocket(w http.ResponseWriter, r *http.Request) {
	operation := map[string]string{http.MethodPost: "PostToConnection", http.MethodDelete: "DeleteConnection"}[r.Method]
	in.relay(w, r, &Call{Operation: operation, Socket: r.PathValue("socket")}, func(call *Call) {
		arn := "arn:AWS::Partition:execute-api:AWS::Region:AWS::AccountId:SocketApi/" + r.PathValue("stage") + "/" + r.Method + "/@connections/" + call.Socket
		signed := strings.Contains(r.Header.Get("Authorization"), "/execute-api/aws4_request")
		if call.Status = http.StatusForbidden; signed && in.may(template.Access{Action: "execute-api:ManageConnections", Resource: arn}) {
			call.Status = in.stack.manageSocket(call)
		}
	})
}

func (in *instance) relay(w http.ResponseWriter, r *http.Request, call *Call, forward func(*Call)) {
	call.Function, call.Start = in.function.Name, time.Now()
	var err error
	if call.Request, err = io.ReadAll(r.Body); err != nil {
		return
	}
	if intercept := in.stack.intercept.Load(); intercept != nil && *intercept != nil {
		(*intercept)(call, func() { forward(call) })
	} else {
		forward(call)
	}
	call.End = time.Now()
	in.recording.Lock()
	if in.current != nil {
		in.current.Calls = append(in.current.Calls, call)
	}
	in.recording.Unlock()
	if call.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(call.Status)
	_, _ = w.Write(call.Response) // the function may have given up
}

func (in *instance) may(accesses ...template.Access) bool {
	for _, access := range accesses {
		if !in.function.Policy.Allows(access) {
			in.stack.log.deny(in.function.Name, access)
			return false
		}
	}
	return true
}

// Item is an item as it travels. A binary value is in base64.
type Item map[string]struct{ S, N, B string }

// Key is the item's partition key.
func (it Item) Key() string { return it["pk"].S }

// Write is a put, which has an Item, or a delete or a check, which has a Key.
type Write struct {
	Item, Key Item
	IsCheck   bool `json:"-"`
}

// Writes lists what a DynamoDB call asks to write.
func (c *Call) Writes() (writes []Write) {
	var request struct {
		Write
		TransactItems []map[string]Write
	}
	_ = json.Unmarshal(c.Request, &request) // the SDK wrote it
	for _, action := range request.TransactItems {
		for kind, write := range action {
			write.IsCheck = kind == "ConditionCheck"
			writes = append(writes, write)
		}
	}
	if c.Operation == "PutItem" || c.Operation == "DeleteItem" {
		writes = append(writes, request.Write)
	}
	return writes
}

// Accesses lists what IAM would ask about a DynamoDB call.
func (c *Call) Accesses() (accesses []template.Access) {
	for _, write := range c.Writes() {
		action := "dynamodb:PutItem"
		if write.IsCheck {
			action = "dynamodb:ConditionCheckItem"
		} else if write.Item == nil {
			action = "dynamodb:DeleteItem"
		}
		accesses = append(accesses, template.Access{Action: action, Resource: "Table.Arn", Item: write.Item.Key() + write.Key.Key()})
	}
	if accesses != nil {
		return accesses
	}
	access := template.Access{Action: "dynamodb:" + c.Operation, Resource: "Table.Arn"}
	if request := (struct{ IndexName string }{}); json.Unmarshal(c.Request, &request) == nil && request.IndexName != "" {
		access.Resource += "/index/" + request.IndexName
	}
	return []template.Access{access}
}
