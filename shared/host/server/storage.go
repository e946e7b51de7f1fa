package server

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"

	"factbus/shared/store"
	"factbus/shared/store/blobbucket"
	"factbus/shared/store/blobfolder"
	"factbus/shared/store/dynamostore"
	"factbus/shared/store/pebblestore"
)

// Storage names where a bus keeps its data: a DynamoDB table if Table is set, and else a folder.
type Storage struct {
	Dir    string
	Table  string
	Bucket string // in S3, for the table's files. The table remembers it
	Shards int    // raises the number of the table's index shards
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
	Blobs  store.Blobs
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
		files, err := blobfolder.Open(filepath.Join(s.Dir, "files")) // under the store's lock
		if err != nil {
			return nil, errors.Join(err, embedded.Close())
		}
		return &OpenStore{Store: embedded, Blobs: files, Failed: embedded.Failed(), Close: embedded.Close}, nil
	}
	account, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return nil, err
	}
	if account.Region == "" {
		return nil, errors.New("DynamoDB needs a region; set AWS_REGION, or AWS_PROFILE to a profile that has one")
	}
	table := dynamostore.New(account, s.Table, s.Shards)
	prepare := table.EnsureTable
	if s.MustExist {
		prepare = table.CheckTable
	}
	if err := prepare(ctx); err != nil {
		return nil, err
	}
	if err := table.AgreeShards(ctx); err != nil {
		return nil, err
	}
	files, err := s.openBucket(ctx, account, table)
	return &OpenStore{Store: table, Blobs: files, Close: func() error { return nil }}, err
}

// openBucket returns nil for a table that has never been given one.
func (s Storage) openBucket(ctx context.Context, account aws.Config, table *dynamostore.Store) (store.Blobs, error) {
	if s.Bucket == "" {
		switch noted, isOwn, err := table.Bucket(ctx); {
		case noted == "":
			return nil, err
		case isOwn:
			return blobbucket.New(account, noted), nil
		default:
			return blobbucket.Borrowed{Bucket: blobbucket.New(account, noted)}, nil
		}
	}
	bucket := blobbucket.New(account, s.Bucket)
	if err := bucket.Check(ctx); err != nil {
		return nil, err
	}
	return bucket, table.NoteBucket(ctx, s.Bucket)
}
