package dynamostore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodbstreams"
	"github.com/aws/aws-sdk-go-v2/service/dynamodbstreams/types"

	"factbus/shared/store"
	"factbus/shared/support/pause"
)

const (
	pollEvery = 200 * time.Millisecond // a shard allows five reads a second
	listEvery = 10 * time.Second
)

// Changes implements store.Store by polling the table's stream. On AWS, Lambda does that for the fan-out function.
func (s *Store) Changes(ctx context.Context) (<-chan []store.Change, error) {
	table, err := s.db.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: s.table})
	if err != nil {
		return nil, err
	}
	if table.Table.LatestStreamArn == nil {
		return nil, fmt.Errorf("the DynamoDB table %s has no stream; enable one with new and old images", *s.table)
	}
	r := &streamReader{streams: dynamodbstreams.NewFromConfig(s.config), arn: table.Table.LatestStreamArn, shards: map[string]*shard{}}
	if err := r.start(ctx); err != nil {
		return nil, err
	}
	feed := make(chan []store.Change)
	go func() {
		defer close(feed)
		for ended := ctx.Err(); ended == nil; ended = pause.For(ctx, pollEvery) {
			changes, err := r.poll(ctx)
			if err != nil && ctx.Err() == nil {
				slog.Error("the table's stream could not be read, and will be tried again", "error", err)
			}
			if len(changes) > 0 {
				select {
				case feed <- changes:
				case <-ctx.Done():
				}
			}
		}
	}()
	return feed, nil
}

type streamReader struct {
	streams *dynamodbstreams.Client
	arn     *string
	shards  map[string]*shard
	listed  time.Time
}

type shard struct {
	types.Shard
	iterator *string
	lastRead *string // the sequence number
	finished bool
}

// start passes over all that is in the stream so far.
func (r *streamReader) start(ctx context.Context) error {
	err := r.list(ctx)
	for _, sh := range r.shards {
		if sh.finished = sh.SequenceNumberRange.EndingSequenceNumber != nil; !sh.finished && err == nil {
			err = r.seek(ctx, sh, types.ShardIteratorTypeLatest)
		}
	}
	return err
}

func (r *streamReader) list(ctx context.Context) error {
	listed := map[string]*shard{}
	for input := (&dynamodbstreams.DescribeStreamInput{StreamArn: r.arn}); ; {
		out, err := r.streams.DescribeStream(ctx, input)
		if err != nil {
			return err
		}
		for _, described := range out.StreamDescription.Shards {
			listed[*described.ShardId] = cmp.Or(r.shards[*described.ShardId], &shard{Shard: described})
		}
		if input.ExclusiveStartShardId = out.StreamDescription.LastEvaluatedShardId; input.ExclusiveStartShardId == nil {
			r.shards, r.listed = listed, time.Now()
			return nil
		}
	}
}

func (r *streamReader) seek(ctx context.Context, sh *shard, from types.ShardIteratorType) error {
	if sh.lastRead != nil {
		from = types.ShardIteratorTypeAfterSequenceNumber
	}
	out, err := r.streams.GetShardIterator(ctx, &dynamodbstreams.GetShardIteratorInput{
		StreamArn: r.arn, ShardId: sh.ShardId, ShardIteratorType: from, SequenceNumber: sh.lastRead,
	})
	if err == nil {
		sh.iterator = out.ShardIterator
	}
	return err
}

// poll reads each shard whose parent is finished, which keeps each key's changes in order.
func (r *streamReader) poll(ctx context.Context) ([]store.Change, error) {
	readable := slices.DeleteFunc(slices.Collect(maps.Values(r.shards)), func(sh *shard) bool {
		parent := r.shards[aws.ToString(sh.ParentShardId)]
		return sh.finished || parent != nil && !parent.finished
	})
	changes, err := gather(len(readable), func(i int) ([]store.Change, error) { return r.read(ctx, readable[i]) })
	if time.Since(r.listed) > listEvery || len(readable) == 0 || slices.ContainsFunc(readable, func(sh *shard) bool { return sh.finished }) {
		err = errors.Join(err, r.list(ctx))
	}
	return changes, err
}

func (r *streamReader) read(ctx context.Context, sh *shard) (changes []store.Change, err error) {
	if sh.iterator == nil {
		if err := r.seek(ctx, sh, types.ShardIteratorTypeTrimHorizon); err != nil {
			return nil, sh.rewind(err)
		}
	}
	out, err := r.streams.GetRecords(ctx, &dynamodbstreams.GetRecordsInput{ShardIterator: sh.iterator})
	if err != nil {
		return nil, sh.rewind(err)
	}
	for _, record := range out.Records {
		sh.lastRead = record.Dynamodb.SequenceNumber
		if key, ok := record.Dynamodb.Keys[KeyAttribute].(*types.AttributeValueMemberS); ok {
			changes = append(changes, store.Change{Key: store.Key(key.Value), Old: valueIn(record.Dynamodb.OldImage), New: valueIn(record.Dynamodb.NewImage)})
		}
	}
	sh.iterator, sh.finished = out.NextShardIterator, out.NextShardIterator == nil
	return changes, nil
}

// rewind forgets a position that the stream no longer has, so that the next read seeks again.
func (sh *shard) rewind(err error) error {
	if _, expired := errors.AsType[*types.ExpiredIteratorException](err); expired {
		sh.iterator = nil
	}
	if _, trimmed := errors.AsType[*types.TrimmedDataAccessException](err); trimmed {
		sh.iterator, sh.lastRead = nil, nil
	}
	return err
}

func valueIn(image map[string]types.AttributeValue) []byte {
	if value, ok := image[ValueAttribute].(*types.AttributeValueMemberB); ok {
		return value.Value
	}
	return nil
}
