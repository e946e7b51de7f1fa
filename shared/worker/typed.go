package worker

import (
	"context"
	"fmt"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// Typed makes a Handler of a function with types of its own. A string is text, and any other type a JSON object.
// A task whose payload does not fit In dies at once.
func Typed[In, Out any](handle func(ctx context.Context, task *Task, input In) (Out, error)) Handler {
	return HandlerFunc(func(ctx context.Context, task *Task) (protocol.JSON, error) {
		input, err := payload.As[In](task.Payload)
		if err != nil {
			return nil, Never(fmt.Errorf("the input does not fit the handler\n%w", err))
		}
		output, err := handle(ctx, task, input)
		if err != nil {
			return nil, err
		}
		return payload.From(output)
	})
}

// Serve is Run with the default settings, for one capability and a typed function.
func Serve[In, Out any](ctx context.Context, bus *client.Client, capability string, handle func(context.Context, *Task, In) (Out, error)) error {
	return Run(ctx, bus, Config{Name: capability, Filter: protocol.Filter{CapabilityOffer: []string{capability}}}, Typed(handle))
}
