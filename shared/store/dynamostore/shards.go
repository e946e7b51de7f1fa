package dynamostore

import (
	"context"
	"errors"
	"strconv"

	"factbus/shared/store"
)

const shardsKey store.Key = "shards"

// AgreeShards takes on the table's number of shards if that is higher, and else writes its own down.
// A process that scanned too few would miss facts, and an export would lose them. Call it before any other use.
func (s *Store) AgreeShards(ctx context.Context) error {
	for {
		records, err := s.Get(ctx, shardsKey)
		if err != nil {
			return err
		}
		noted, _ := strconv.Atoi(string(records[0].Value)) // 0 if there is none
		if s.shards <= max(noted, DefaultShards) {
			s.shards = max(noted, DefaultShards)
			return nil
		}
		err = s.Commit(ctx, store.Write{Key: shardsKey, Expect: records[0].Version, Value: []byte(strconv.Itoa(s.shards))})
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}
