package a2abus

import (
	"encoding/json"
	"fmt"

	legacy "github.com/a2aproject/a2a-go/a2a"
	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/support/jsonio"
	"factbus/shared/transport/jsonrpc"
)

// checkParams finds the faults that the library would pass over, or would report as broken JSON.
func checkParams(call jsonrpc.Request) error {
	if values, _ := jsonio.Measure(call.Params); values > jsonrpc.MaxValues {
		return fmt.Errorf("params hold more than %d JSON values; store the data elsewhere and send its URL", jsonrpc.MaxValues)
	}
	switch call.Method {
	case "SendMessage", "SendStreamingMessage":
		return json.Unmarshal(call.Params, new(a2a.SendMessageRequest))
	case "message/send", "message/stream":
		return json.Unmarshal(call.Params, new(legacy.MessageSendParams))
	case "ListTasks":
		return checkListParams(call.Params)
	}
	return nil
}

func checkListParams(params []byte) error {
	var asked struct {
		a2a.ListTasksRequest
		Status   string `json:"status"`   // the library reads an unknown one as none
		PageSize *int   `json:"pageSize"` // and 0 as none
	}
	switch err := json.Unmarshal(params, &asked); {
	case err != nil:
		return err
	case asked.Status != string(a2a.TaskStateFromString(asked.Status)):
		return fmt.Errorf("status %.40q is no task state; use one such as %s", asked.Status, a2a.TaskStateWorking)
	case asked.PageSize != nil && (*asked.PageSize < 1 || *asked.PageSize > largestPage):
		return fmt.Errorf("pageSize must be from 1 to %d", largestPage)
	}
	return nil
}
