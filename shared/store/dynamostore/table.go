package dynamostore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"factbus/shared/store"
)

// Definition describes the table that the store needs. Its indexes hold only keys, so a write pays for just those that it moves.
func Definition(table string) *dynamodb.CreateTableInput {
	definition := &dynamodb.CreateTableInput{
		TableName:           &table,
		BillingMode:         types.BillingModePayPerRequest,
		StreamSpecification: &types.StreamSpecification{StreamEnabled: new(true), StreamViewType: types.StreamViewTypeNewAndOldImages},
	}
	key := func(name string, keyType types.KeyType) types.KeySchemaElement {
		definition.AttributeDefinitions = append(definition.AttributeDefinitions,
			types.AttributeDefinition{AttributeName: &name, AttributeType: types.ScalarAttributeTypeS})
		return types.KeySchemaElement{AttributeName: &name, KeyType: keyType}
	}
	definition.KeySchema = []types.KeySchemaElement{key(KeyAttribute, types.KeyTypeHash)}
	for i := store.Index(0); !i.Optional(); i++ {
		definition.GlobalSecondaryIndexes = append(definition.GlobalSecondaryIndexes, types.GlobalSecondaryIndex{
			IndexName:  new(indexName(i)),
			KeySchema:  []types.KeySchemaElement{key(partitionAttribute(i), types.KeyTypeHash), key(sortAttribute(i), types.KeyTypeRange)},
			Projection: &types.Projection{ProjectionType: types.ProjectionTypeKeysOnly},
		})
	}
	return definition
}

// EnsureTable creates the table if there is none, and then checks it.
func (s *Store) EnsureTable(ctx context.Context) error {
	err := s.CheckTable(ctx)
	if _, missing := errors.AsType[*types.ResourceNotFoundException](err); !missing {
		return err
	}
	_, err = s.db.CreateTable(ctx, Definition(*s.table))
	if _, raced := errors.AsType[*types.ResourceInUseException](err); err == nil || raced {
		waiter := dynamodb.NewTableExistsWaiter(s.db, func(o *dynamodb.TableExistsWaiterOptions) { o.MinDelay = time.Second })
		err = waiter.Wait(ctx, &dynamodb.DescribeTableInput{TableName: s.table}, 5*time.Minute)
	}
	if err != nil {
		return fmt.Errorf("the DynamoDB table %s could not be created: %w", *s.table, err)
	}
	return s.CheckTable(ctx)
}

// CheckTable refuses a table that is missing, or was made for something else.
func (s *Store) CheckTable(ctx context.Context) error {
	out, err := s.db.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: s.table})
	if err != nil {
		return fmt.Errorf("the DynamoDB table %s cannot be reached: %w", *s.table, err)
	}
	for _, wanted := range Definition(*s.table).GlobalSecondaryIndexes {
		isWanted := func(index types.GlobalSecondaryIndexDescription) bool { return *index.IndexName == *wanted.IndexName }
		if !slices.ContainsFunc(out.Table.GlobalSecondaryIndexes, isWanted) {
			return fmt.Errorf("the DynamoDB table %s was not made for factbus, as it lacks %s; name a table that does not exist, and it is created", *s.table, *wanted.IndexName)
		}
	}
	return nil
}
