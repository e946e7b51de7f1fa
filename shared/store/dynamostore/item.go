package dynamostore

import (
	"hash/crc32"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"factbus/shared/store"
)

// The attributes of an item. Their names are short because DynamoDB bills for them.
const (
	KeyAttribute     = "pk"
	ValueAttribute   = "d"
	versionAttribute = "v"
)

type item = map[string]types.AttributeValue

func indexName(i store.Index) string          { return "index" + strconv.Itoa(int(i)) }
func partitionAttribute(i store.Index) string { return "p" + strconv.Itoa(int(i)) }
func sortAttribute(i store.Index) string      { return "s" + strconv.Itoa(int(i)) }

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(v store.Version) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatUint(uint64(v), 10)}
}

func keyItem(key store.Key) item { return item{KeyAttribute: text(string(key))} }

func textIn(it item, name string) string {
	if s, ok := it[name].(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func (s *Store) shardsOf(i store.Index) int {
	if i.Crowded() {
		return s.shards
	}
	return 1
}

func shardName(partition string, shard int) string { return partition + "#" + strconv.Itoa(shard) }

func (s *Store) itemOf(w store.Write, version store.Version) item {
	it := keyItem(w.Key)
	it[versionAttribute] = number(version)
	it[ValueAttribute] = &types.AttributeValueMemberB{Value: w.Value}
	hash := crc32.ChecksumIEEE([]byte(w.Key))
	for _, e := range w.Entries {
		if !e.Index.Optional() {
			it[partitionAttribute(e.Index)] = text(shardName(e.Partition, int(hash%uint32(s.shardsOf(e.Index)))))
			it[sortAttribute(e.Index)] = text(e.Sort)
		}
	}
	return it
}

func recordOf(it item) (record store.Record) {
	if n, ok := it[versionAttribute].(*types.AttributeValueMemberN); ok {
		version, _ := strconv.ParseUint(n.Value, 10, 64) // number wrote it
		record.Version = store.Version(version)
	}
	if b, ok := it[ValueAttribute].(*types.AttributeValueMemberB); ok {
		record.Value = b.Value
	}
	return record
}
