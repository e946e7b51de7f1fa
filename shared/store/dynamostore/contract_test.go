package dynamostore_test

import (
	"crypto/rand"
	"errors"
	"strconv"
	"testing"

	"factbus/localstack/moto"
	"factbus/shared/store"
	"factbus/shared/store/dynamostore"
	"factbus/shared/store/storetest"
)

func TestContract(t *testing.T) {
	emulator := moto.For(t)
	storetest.Run(t, func(t *testing.T) store.Store {
		s := dynamostore.New(emulator.Config(), rand.Text(), 0)
		if err := s.EnsureTable(t.Context()); err != nil {
			t.Fatal(err)
		}
		return s
	})
}

func TestAToolFindsEveryShardThatTheTableHas(t *testing.T) {
	config := moto.For(t).Config()
	wide, tool := dynamostore.New(config, "table", 16), dynamostore.New(config, "table", 0)
	writes := make([]store.Write, 50)
	for i := range writes {
		key := strconv.Itoa(i)
		writes[i] = store.Write{Key: store.Key(key), Value: []byte("x"), Entries: []store.Entry{{Index: store.Log, Partition: "p", Sort: key}}}
	}
	ctx := t.Context()
	if err := errors.Join(wide.EnsureTable(ctx), wide.AgreeShards(ctx), wide.Commit(ctx, writes...), tool.AgreeShards(ctx)); err != nil {
		t.Fatal(err)
	}
	if hits, err := tool.Scan(ctx, store.Range{Index: store.Log, Partition: "p"}, 100); err != nil || len(hits) != len(writes) {
		t.Errorf("it found %d of %d records: %v", len(hits), len(writes), err)
	}
}
