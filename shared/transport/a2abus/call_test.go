package a2abus_test

import (
	"strings"
	"testing"

	"factbus/shared/transport/a2abus"
	"factbus/tests/harness/rpctest"
)

const longID = "1234567890123456789"

func start(method string) string {
	return `{"jsonrpc":"2.0","id":` + longID + `,"method":"` + method + `","params":`
}

const message = `{"message":{"messageId":"m","role":"ROLE_USER","parts":[`

func TestEachFaultOfACallHasItsCodeAndTheCallsID(t *testing.T) {
	e := rpctest.New(t, a2abus.OneMachine.Routes, "/a2a/echo")
	for call, want := range map[string]string{
		start("ListTasks") + `null}`:                                                                                   `"tasks":[`,
		start("SendStreamingMessage") + message + `{"text":"a"}]}}}`:                                                   "TASK_STATE_SUBMITTED",
		start("tasks/get") + `{"id":"none","historyLength":2000000000}}`:                                               "-32001",
		start("NoSuchMethod") + `{}}`:                                                                                  "-32601",
		start("GetTask") + `[]}`:                                                                                       "-32602",
		start("ListTasks") + `{"status":"TASK_STATE_RUNNING"}}`:                                                        "-32602",
		start("ListTasks") + `{"pageSize":0}}`:                                                                         "-32602",
		start("ListTasks") + `{"pageSize":2000000000}}`:                                                                "-32602",
		start("ListTasks") + `{"statusTimestampAfter":"yesterday"}}`:                                                   "-32602",
		start("SendMessage") + message + `{}]}}}`:                                                                      "-32602",
		start("SendMessage") + message + `{"raw":"!"}]}}}`:                                                             "-32602",
		start("message/send") + message + `{"kind":"video"}]}}}`:                                                       "-32602",
		start("SendMessage") + message + strings.Repeat(`{"text":""},`, 30_000) + `null]}}}`:                           "more than 50000",
		start("SendMessage") + message + `{"text":""}],"referenceTaskIds":[` + strings.Repeat(`"a",`, 100) + `"a"]}}}`: "at most 100",
	} {
		e.Expect(call, `"id":`+longID+`,`, want)
	}
	e.Expect(`[`+start("ListTasks")+`{}}]`, "-32600")
	e.Expect(`{"jsonrpc":`, "-32700")
	rpctest.New(t, a2abus.OneMachine.Routes, "/a2a?A2A-Version=9.9").Expect(start("ListTasks")+`{}}`, "-32009")
}

func FuzzCall(f *testing.F) {
	seeds := []rpctest.Seed{
		{Head: `[`, Middle: `{},`, Tail: `{}]`},
		{Head: start("GetTask"), Middle: `[`},
		{Head: start("ListTasks") + `{"includeArtifacts":true,"pageSize":1`, Middle: `0`, Tail: `}}`},
		{Head: start("CancelTask") + `{"id":"a","metadata":{"a":[`, Middle: `{"a":{}},`, Tail: `1]}}}`},
		{Head: start("tasks/pushNotificationConfig/set") + `{"taskId":"a`, Middle: `a`, Tail: `"}}`},
	}
	for _, method := range []string{"SendMessage", "SendStreamingMessage", "message/send", "message/stream"} {
		head := start(method) + message
		if strings.Contains(method, "/") {
			head = strings.Replace(head, "ROLE_USER", "user", 1)
		}
		seeds = append(seeds,
			rpctest.Seed{Head: head, Middle: `{"kind":"text","text":""},`, Tail: `{"kind":"text","text":"a"}]}}}`},
			rpctest.Seed{Head: head, Middle: `null,`, Tail: `null]}}}`},
			rpctest.Seed{Head: head + `{"kind":"text","text":"`, Middle: `<`, Tail: `"}]}}}`},
			rpctest.Seed{Head: head + `{"kind":"data","data":{"a":[`, Middle: `{},`, Tail: `1]}}]}}}`})
	}
	rpctest.Fuzz(f, a2abus.OneMachine.Routes, "/a2a/echo", seeds...)
}
