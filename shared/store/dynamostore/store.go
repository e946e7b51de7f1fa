// Package dynamostore keeps the records in one DynamoDB table: conditional writes
// for commits, a global secondary index for each store.Index, and Streams for the feed.
package dynamostore

import (
	"cmp"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"factbus/shared/store"
	"factbus/shared/support/pause"
)

const (
	// DefaultShards lets a crowded partition take 4,000 writes a second.
	DefaultShards = 4
	// indexLag is well over the fraction of a second that AWS documents for a healthy index.
	indexLag = 1500 * time.Millisecond
	// longestCall bounds a call with its retries, so a write cannot land long after it was decided.
	longestCall = 20 * time.Second
	// keptConnections covers the calls made side by side. The SDK keeps 10, and would shake hands anew for each of the rest.
	keptConnections = 256
)

// backoff paces the tries that the SDK leaves to its caller.
var backoff = pause.Backoff{First: 10 * time.Millisecond, Longest: 640 * time.Millisecond}

// Store implements store.Store.
type Store struct {
	config aws.Config
	db     *dynamodb.Client
	table  *string
	shards int
}

// New returns the store in a table, and makes no call. shards is how many ways a crowded
// partition is split, if more than the default. Unless it is known to be the table's, call AgreeShards.
func New(config aws.Config, table string, shards int) *Store {
	if client, ok := cmp.Or[aws.HTTPClient](config.HTTPClient, awshttp.NewBuildableClient()).(*awshttp.BuildableClient); ok {
		config.HTTPClient = client.WithTransportOptions(func(t *http.Transport) { t.MaxIdleConns, t.MaxIdleConnsPerHost = keptConnections, keptConnections })
	}
	return &Store{config: config, db: dynamodb.NewFromConfig(config), table: &table, shards: max(shards, DefaultShards)}
}

// Room implements store.Store. A table does not fill up.
func (*Store) Room() store.Room { return store.Ample }

// Traits implements store.Store.
func (*Store) Traits() store.Traits {
	return store.Traits{IndexLag: indexLag, Remote: true, Billed: true}
}
