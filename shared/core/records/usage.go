package records

import (
	"cmp"
	"hash/crc32"
	"strconv"

	"factbus/shared/protocol"
)

// sumShards spreads a row of the daily sums over several records, by worker. One worker's reports already meet
// on its slots, so they gain no conflict, and those of different workers seldom share a record.
const sumShards = 64

// SumID names the record that a claw's usage is added to. The ids sort by day, and a row's shards together.
func SumID(row protocol.DailyUsage, claw string) string {
	shard := crc32.ChecksumIEEE([]byte(claw)) % sumShards
	return row.Day + "/" + protocol.DeriveID("usage", row.Capability, row.KeyID, row.Usage.Model) + "/" + strconv.Itoa(int(shard))
}

// AddUsage stages an addition to one of the daily sums.
func (t *Tx) AddUsage(id string, row protocol.DailyUsage) {
	before := cmp.Or(Load[protocol.DailyUsage](t, Sums.Key(id)), new(protocol.DailyUsage))
	row.Attempts, row.Usage = before.Attempts+row.Attempts, before.Usage.Plus(row.Usage)
	t.Put(Sums.Key(id), &row, listed(Sums, id))
}
