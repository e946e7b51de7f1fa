package function

import (
	"context"

	"github.com/aws/aws-lambda-go/events"

	"factbus/shared/core/bus"
	"factbus/shared/store"
	"factbus/shared/store/dynamostore"
)

// FanOut turns the table's stream into events.
func FanOut() { start(mustOpen().fanOut) }

// fanOut takes a batch whole. If that fails it takes each record alone, so that a bad one holds up no other.
// Lambda then sends the batch again from the first that failed.
func (h *home) fanOut(ctx context.Context, event events.DynamoDBEvent) (response events.DynamoDBEventResponse, _ error) {
	b := h.bus.WithSockets(h.sockets.ForBatch(ctx))
	changes := make([]store.Change, len(event.Records))
	for i, record := range event.Records {
		changes[i] = changeOf(record.Change)
	}
	err := announce(ctx, b, changes)
	if err == nil {
		return response, nil
	}
	for i, record := range event.Records {
		if len(changes) > 1 {
			err = announce(ctx, b, changes[i:i+1])
		}
		if err != nil {
			h.bus.Log().ErrorContext(ctx, "a change was not announced, and will come again", "key", changes[i].Key, "error", err)
			response.BatchItemFailures = append(response.BatchItemFailures, events.DynamoDBBatchItemFailure{ItemIdentifier: record.Change.SequenceNumber})
		}
	}
	return response, nil
}

func announce(ctx context.Context, b *bus.Bus, changes []store.Change) error {
	followUps, err := b.Announce(ctx, changes)
	b.Report(ctx, "a follow-up failed, and is left to the sweeper", b.RunFollowUps(ctx, followUps))
	return err
}

func changeOf(record events.DynamoDBStreamRecord) store.Change {
	return store.Change{Key: store.Key(record.Keys[dynamostore.KeyAttribute].String()), Old: valueIn(record.OldImage), New: valueIn(record.NewImage)}
}

func valueIn(image map[string]events.DynamoDBAttributeValue) []byte {
	if value, ok := image[dynamostore.ValueAttribute]; ok && value.DataType() == events.DataTypeBinary {
		return value.Binary()
	}
	return nil
}
