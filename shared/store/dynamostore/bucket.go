package dynamostore

import (
	"context"
	"errors"
	"strings"

	"factbus/shared/store"
)

const bucketKey store.Key = "bucket"

// Bucket returns the name of the S3 bucket that has the table's files, or "" if none was noted.
// isOwn is false in a copy of the table that noted it.
func (s *Store) Bucket(ctx context.Context) (name string, isOwn bool, _ error) {
	records, err := s.Get(ctx, bucketKey)
	if err != nil {
		return "", false, err
	}
	name, table, _ := strings.Cut(string(records[0].Value), " ")
	return name, table == *s.table, nil
}

// NoteBucket writes that name down, so that a tool which opens the table, such as an export, finds the files.
func (s *Store) NoteBucket(ctx context.Context, name string) error {
	note := name + " " + *s.table
	for {
		records, err := s.Get(ctx, bucketKey)
		if err != nil || string(records[0].Value) == note {
			return err
		}
		if err := s.Commit(ctx, store.Write{Key: bucketKey, Expect: records[0].Version, Value: []byte(note)}); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}
