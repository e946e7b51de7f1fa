package stack

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"factbus/infra/template"
	"factbus/shared/store"
	"factbus/shared/store/dynamostore"
	"factbus/shared/support/pause"
)

// followStream plays Lambda's event source: it reads moto's stream, filters it, and calls the function until it succeeds or the retries run out.
func (s *Stack) followStream() error {
	source, err := s.Template.StreamSource()
	if err != nil {
		return err
	}
	feed, err := s.Table.Changes(s.ctx)
	if err != nil {
		return err
	}
	s.running.Go(func() {
		for changes := range feed {
			changes = slices.DeleteFunc(changes, func(change store.Change) bool {
				return !slices.ContainsFunc(source.Prefixes, func(prefix string) bool { return strings.HasPrefix(string(change.Key), prefix) })
			})
			for batch := range slices.Chunk(changes, source.BatchSize) {
				s.deliver(source, StreamEvent(batch).Records)
			}
		}
	})
	return nil
}

func (s *Stack) deliver(source template.StreamSource, records []events.DynamoDBEventRecord) {
	for retries := 0; ; retries++ {
		var answer events.DynamoDBEventResponse
		err := s.pools[source.FunctionName].invoke(events.DynamoDBEvent{Records: records}, &answer)
		if err == nil && len(answer.BatchItemFailures) == 0 {
			return
		}
		if err == nil {
			records = records[slices.IndexFunc(records, func(record events.DynamoDBEventRecord) bool {
				return slices.Contains(answer.BatchItemFailures, events.DynamoDBBatchItemFailure{ItemIdentifier: record.Change.SequenceNumber})
			}):]
		}
		if retries == source.MaximumRetryAttempts || pause.For(s.ctx, 100*time.Millisecond) != nil {
			fmt.Fprintf(&s.log, "ERROR %d stream records would go to the failure queue\n", len(records))
			return
		}
	}
}

// StreamEvent is the event in which Lambda would bring the changes.
func StreamEvent(changes []store.Change) (event events.DynamoDBEvent) {
	type image = map[string]events.DynamoDBAttributeValue
	for i, change := range changes {
		key := events.NewStringAttribute(string(change.Key))
		record := events.DynamoDBStreamRecord{Keys: image{dynamostore.KeyAttribute: key}, SequenceNumber: strconv.Itoa(i + 1)}
		if change.Old != nil {
			record.OldImage = image{dynamostore.KeyAttribute: key, dynamostore.ValueAttribute: events.NewBinaryAttribute(change.Old)}
		}
		if change.New != nil {
			record.NewImage = image{dynamostore.KeyAttribute: key, dynamostore.ValueAttribute: events.NewBinaryAttribute(change.New)}
		}
		event.Records = append(event.Records, events.DynamoDBEventRecord{EventSource: "aws:dynamodb", Change: record})
	}
	return event
}
