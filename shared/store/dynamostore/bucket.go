package dynamostore

import (
	"context"
	"errors"

	"factbus/shared/store"
)

const bucketKey store.Key = "bucket"

// Bucket returns the name of the S3 bucket that has the table's files, or "" if none was noted.
func (s *Store) Bucket(ctx context.Context) (string, error) {
	records, err := s.Get(ctx, bucketKey)
	if err != nil {
		return "", err
	}
	return string(records[0].Value), nil
}

// NoteBucket writes that name down, so that a tool which opens the table, such as an export, finds the files.
func (s *Store) NoteBucket(ctx context.Context, name string) error {
	for {
		records, err := s.Get(ctx, bucketKey)
		if err != nil || string(records[0].Value) == name {
			return err
		}
		if err := s.Commit(ctx, store.Write{Key: bucketKey, Expect: records[0].Version, Value: []byte(name)}); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}
