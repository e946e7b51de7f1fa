package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/config"

	"factbus/shared/store"
	"factbus/shared/store/dynamostore"
	"factbus/shared/store/pebblestore"
)

// Storage names where a bus keeps its data: a DynamoDB table if Table is set, and else a folder.
type Storage struct {
	Dir    string
	Table  string
	Shards int // raises the number of the table's index shards
	// MustExist keeps a mistyped name from being taken for an empty bus.
	MustExist bool
}

func (s Storage) String() string {
	if s.Table != "" {
		return "DynamoDB table " + s.Table
	}
	return s.Dir
}

// OpenStore is a store that must be closed.
type OpenStore struct {
	store.Store
	Failed <-chan struct{} // closes if the store can no longer be used
	Close  func() error
}

// Open opens the folder or the table, and creates it if need be. A table is reached by the AWS SDK's usual settings.
func (s Storage) Open(ctx context.Context) (*OpenStore, error) {
	if s.Table == "" {
		if s.MustExist && !pebblestore.Exists(s.Dir) {
			return nil, fmt.Errorf("the folder %s holds no bus; check its name", s.Dir)
		}
		embedded, err := pebblestore.Open(s.Dir)
		if err != nil {
			return nil, err
		}
		return &OpenStore{Store: embedded, Failed: embedded.Failed(), Close: embedded.Close}, nil
	}
	aws, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return nil, err
	}
	if aws.Region == "" {
		return nil, errors.New("DynamoDB needs a region; set AWS_REGION, or AWS_PROFILE to a profile that has one")
	}
	table := dynamostore.New(aws, s.Table, s.Shards)
	prepare := table.EnsureTable
	if s.MustExist {
		prepare = table.CheckTable
	}
	if err := prepare(ctx); err != nil {
		return nil, err
	}
	return &OpenStore{Store: table, Close: func() error { return nil }}, table.AgreeShards(ctx)
}
