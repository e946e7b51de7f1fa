package stack

import (
	"time"

	"github.com/aws/aws-lambda-go/events"

	"factbus/shared/support/pause"
)

// tick calls the scheduled functions each second, where AWS would each minute.
func (s *Stack) tick() {
	for pause.For(s.ctx, time.Second) == nil {
		for name, f := range s.Functions {
			for _, event := range f.Events {
				if event.Type == "Schedule" {
					_ = s.Invoke(name, events.EventBridgeEvent{Source: "aws.events", DetailType: "Scheduled Event"}, nil) // the function logs its error
				}
			}
		}
	}
}
