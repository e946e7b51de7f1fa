package dynamostore

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"golang.org/x/sync/errgroup"

	"factbus/shared/store"
)

const keysInABatch = 100

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, keys ...store.Key) ([]store.Record, error) {
	ctx, cancel := context.WithTimeout(ctx, longestCall)
	defer cancel()
	batches := slices.Collect(slices.Chunk(slices.Compact(slices.Sorted(slices.Values(keys))), keysInABatch))
	items, err := gather(len(batches), func(i int) ([]item, error) { return s.getBatch(ctx, batches[i]) })
	found := make(map[store.Key]store.Record, len(items))
	for _, it := range items {
		found[store.Key(textIn(it, KeyAttribute))] = recordOf(it)
	}
	records := make([]store.Record, len(keys))
	for i, key := range keys {
		records[i] = found[key]
	}
	return records, classify(err)
}

func (s *Store) getBatch(ctx context.Context, keys []store.Key) (items []item, err error) {
	wanted := types.KeysAndAttributes{ConsistentRead: new(true)}
	for _, key := range keys {
		wanted.Keys = append(wanted.Keys, keyItem(key))
	}
	for attempt := 0; ; attempt++ {
		out, err := s.db.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{RequestItems: map[string]types.KeysAndAttributes{*s.table: wanted}})
		if err != nil {
			return nil, err
		}
		items = append(items, out.Responses[*s.table]...)
		// A throttled batch succeeds in part, and the SDK does not retry the rest.
		if wanted.Keys = out.UnprocessedKeys[*s.table].Keys; len(wanted.Keys) == 0 {
			return items, nil
		}
		if err := backoff.Wait(ctx, attempt); err != nil {
			return nil, err
		}
	}
}

// gather makes calls side by side, and joins their results in order.
func gather[T any](calls int, call func(i int) ([]T, error)) ([]T, error) {
	parts := make([][]T, calls)
	var group errgroup.Group
	for i := range calls {
		group.Go(func() (err error) {
			parts[i], err = call(i)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(parts...), err
}

// Scan implements store.Store.
func (s *Store) Scan(ctx context.Context, r store.Range, limit int) ([]store.Hit, error) {
	if r.Index.Optional() {
		return nil, fmt.Errorf("dynamostore: %s is not kept", indexName(r.Index))
	}
	if r.To != "" && r.To <= r.From {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, longestCall)
	defer cancel()
	hits, err := gather(s.shardsOf(r.Index), func(shard int) ([]store.Hit, error) { return s.scanShard(ctx, r, shard, limit) })
	slices.SortFunc(hits, r.Compare)
	return hits[:min(limit, len(hits))], classify(err)
}

func (s *Store) scanShard(ctx context.Context, r store.Range, shard, limit int) (hits []store.Hit, err error) {
	sort := sortAttribute(r.Index)
	condition, values := partitionAttribute(r.Index)+" = :p", item{":p": text(shardName(r.Partition, shard))}
	switch {
	case r.From != "" && r.To != "":
		condition += " AND " + sort + " BETWEEN :from AND :to"
		maps.Copy(values, item{":from": text(r.From), ":to": text(r.To)})
	case r.From != "":
		condition, values[":from"] = condition+" AND "+sort+" >= :from", text(r.From)
	case r.To != "":
		condition, values[":to"] = condition+" AND "+sort+" < :to", text(r.To)
	}
	pages := dynamodb.NewQueryPaginator(s.db, &dynamodb.QueryInput{
		TableName:                 s.table,
		IndexName:                 new(indexName(r.Index)),
		KeyConditionExpression:    &condition,
		ExpressionAttributeValues: values,
		ScanIndexForward:          new(!r.Descending),
		Limit:                     new(int32(limit) + 1), // BETWEEN includes To
	})
	for len(hits) < limit && pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, it := range page.Items {
			if hit := (store.Hit{Key: store.Key(textIn(it, KeyAttribute)), Sort: textIn(it, sort)}); hit.Sort != r.To {
				hits = append(hits, hit)
			}
		}
	}
	return hits, nil
}
