package dynamostore

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"factbus/shared/store"
)

// Commit implements store.Store. What a consistent read returns is already durable.
func (s *Store) Commit(ctx context.Context, writes ...store.Write) error {
	if len(writes) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, longestCall)
	defer cancel()
	version := store.NewVersion()
	items := make([]types.TransactWriteItem, len(writes))
	for i, w := range writes {
		items[i] = s.transactItem(w, version)
	}
	for attempt := 0; ; attempt++ {
		switch err := s.send(ctx, items); {
		case failedCondition(err):
			return store.ErrConflict
		case !wasTurnedAway(err):
			return classify(err)
		}
		if err := backoff.Wait(ctx, attempt); err != nil {
			return classify(err)
		}
	}
}

// Stage implements store.Store. DynamoDB has no quicker way than a commit.
func (s *Store) Stage(ctx context.Context, writes ...store.Write) error {
	return s.Commit(ctx, writes...)
}

func (s *Store) transactItem(w store.Write, version store.Version) types.TransactWriteItem {
	const isAbsent = "attribute_not_exists(" + KeyAttribute + ")"
	const isExpected = versionAttribute + " = :expected"
	if w.Guard {
		check := &types.ConditionCheck{TableName: s.table, Key: keyItem(w.Key), ConditionExpression: new(isAbsent)}
		if w.Expect != 0 {
			check.ConditionExpression, check.ExpressionAttributeValues = new(isExpected), item{":expected": number(w.Expect)}
		}
		return types.TransactWriteItem{ConditionCheck: check}
	}
	if w.Value == nil {
		remove := &types.Delete{TableName: s.table, Key: keyItem(w.Key)}
		if w.Expect != store.AnyVersion {
			remove.ConditionExpression, remove.ExpressionAttributeValues = new(isExpected+" OR "+isAbsent), item{":expected": number(w.Expect)}
		}
		return types.TransactWriteItem{Delete: remove}
	}
	// The SDK sends a write again when its answer is lost. It must then pass over its own first try, or a winner is told that it lost.
	condition, values := isAbsent, item{":own": number(version)}
	if w.Expect != 0 {
		condition, values[":expected"] = isExpected, number(w.Expect)
	}
	return types.TransactWriteItem{Put: &types.Put{
		TableName:                 s.table,
		Item:                      s.itemOf(w, version),
		ConditionExpression:       new(condition + " OR " + versionAttribute + " = :own"),
		ExpressionAttributeValues: values,
	}}
}

// send writes one item without a transaction, which would cost double.
func (s *Store) send(ctx context.Context, items []types.TransactWriteItem) (err error) {
	switch put, remove := items[0].Put, items[0].Delete; {
	case len(items) > 1 || items[0].ConditionCheck != nil:
		_, err = s.db.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: items})
	case put != nil:
		_, err = s.db.PutItem(ctx, &dynamodb.PutItemInput{
			TableName: s.table, Item: put.Item,
			ConditionExpression: put.ConditionExpression, ExpressionAttributeValues: put.ExpressionAttributeValues,
		})
	default:
		_, err = s.db.DeleteItem(ctx, &dynamodb.DeleteItemInput{
			TableName: s.table, Key: remove.Key,
			ConditionExpression: remove.ConditionExpression, ExpressionAttributeValues: remove.ExpressionAttributeValues,
		})
	}
	return err
}
