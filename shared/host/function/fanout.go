package function

import (
	"context"

	"github.com/aws/aws-lambda-go/events"

	"factbus/shared/store"
	"factbus/shared/store/dynamostore"
)

// FanOut turns the table's stream into events.
func FanOut() { start(mustOpen(cacheLife).fanOut) }

// fanOut takes a batch whole. If that fails it takes each record alone, so that a bad one holds up no other.
// Lambda then sends the batch again from the first that failed.
func (h *home) fanOut(ctx context.Context, event events.DynamoDBEvent) (response events.DynamoDBEventResponse, _ error) {
	ctx = h.sockets.ForBatch(ctx)
	changes := make([]store.Change, len(event.Records))
	for i, record := range event.Records {
		changes[i] = changeOf(record.Change)
	}
	err := h.announce(ctx, changes)
	if err == nil {
		return response, nil
	}
	for i, record := range event.Records {
		if len(changes) > 1 {
			err = h.announce(ctx, changes[i:i+1])
		}
		if err != nil {
			h.bus.Log().ErrorContext(ctx, "a change was not announced, and will come again", "key", changes[i].Key, "error", err)
			response.BatchItemFailures = append(response.BatchItemFailures, events.DynamoDBBatchItemFailure{ItemIdentifier: record.Change.SequenceNumber})
		}
	}
	return response, nil
}

func (h *home) announce(ctx context.Context, changes []store.Change) error {
	followUps, err := h.bus.Announce(ctx, changes)
	h.bus.Report(ctx, "a follow-up failed, and is left to the sweeper", h.bus.RunFollowUps(ctx, followUps))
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
