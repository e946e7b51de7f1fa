package bus

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// This file is the stored layout: the key of each record, and its place in each index.

// A family is the records of one type, and the start of their keys.
type family string

const (
	heads    family = "head/"    // rules.Head
	bodies   family = "body/"    // rules.Body
	ballots  family = "votes/"   // rules.Votes
	links    family = "link/"    // the id of a join, under its input's id and its place
	subjects family = "subject/" // the id of the latest fact
	queues   family = "lane/"    // queueRecord
	types    family = "type/"    // factType
	schemas  family = "schema/"  // protocol.SchemaRequest
	claws    family = "claw/"    // rules.Claw
	slots    family = "slots/"   // rules.Slots
	keys     family = "key/"     // rules.Key

	metaKey    store.Key = "meta"
	keyringKey store.Key = "keyring"
	uptimeKey  store.Key = "uptime" // rules.Uptime
)

// Announced lists how the keys start whose changes Announce acts on. A feed may leave out all others.
var Announced = []string{string(heads), string(claws), string(keys), string(keyringKey)}

// key bounds the id, which may be any text from a caller. No record's id is that long.
func (f family) key(id string) store.Key {
	const longest = 3 * protocol.MaxNameBytes
	return store.Key(string(f) + strings.ToValidUTF8(id[:min(len(id), longest)], "\x00"))
}

func (f family) id(key store.Key) (id string, ok bool) {
	return strings.CutPrefix(string(key), string(f))
}

func linkKey(input string, place int) store.Key { return links.key(input + "/" + strconv.Itoa(place)) }

// schemaName sorts a type's versions together. No name holds a control character.
func schemaName(factType, version string) string { return factType + "\t" + version }

func splitSchemaName(name string) (factType, version string) {
	factType, version, _ = strings.Cut(name, "\t")
	return factType, version
}

// The partitions that have fixed names.
const (
	allFacts     = "facts"   // in Log
	deadLetters  = "dead"    // in Ready, which a dead fact has left
	expiredFacts = "expired" // in Ready
	otherDead    = "other"   // in Ready: cancelled facts that were no tasks
	deadlines    = "due"     // in Due: every unfinished fact, claw, queue and type, by when to look at it
	endedFacts   = "ended"   // in Due, by when they ended
)

// never is the deadline of a join, which waits only for its inputs.
const never = rules.Time(math.MaxInt64)

const numberWidth = 16

// sortKey writes a number so that texts sort as the numbers do, and then what makes it unique.
func sortKey[N ~int64](n N, rest string) string {
	var raw [8]byte
	var digits [numberWidth]byte
	binary.BigEndian.PutUint64(raw[:], uint64(n))
	hex.Encode(digits[:], raw[:])
	return string(digits[:]) + rest
}

func numberOf(sort string) int64 {
	n, _ := strconv.ParseInt(sort[:numberWidth], 16, 64) // sortKey wrote it
	return n
}

// logSort orders facts by acceptance. It is also a page's cursor.
func logSort(h *rules.Head) string { return sortKey(h.Sequence, h.ID) }

// endSort orders ended facts by their end.
func endSort(h *rules.Head) string { return sortKey(h.Since, h.ID) }

// queue is a queue's partition. Superseded facts wait apart, so that the filters which exclude them never read them.
func queuePartition(queue string, superseded bool) string {
	if superseded {
		return queue + "/superseded"
	}
	return queue
}

func due(at rules.Time, rest string) store.Entry {
	return store.Entry{Index: store.Due, Partition: deadlines, Sort: sortKey(at, rest)}
}

func listed(partition family, sort string) store.Entry {
	return store.Entry{Index: store.Catalog, Partition: string(partition), Sort: sort}
}

func catalog(partition family) store.Range {
	return store.Range{Index: store.Catalog, Partition: string(partition)}
}

func clawsIn(state protocol.ClawState) family { return claws + family(state) }

func headEntries(h *rules.Head) []store.Entry {
	sort := logSort(h)
	entries := make([]store.Entry, 0, 8)
	add := func(index store.Index, partition, sort string) {
		if partition != "" {
			entries = append(entries, store.Entry{Index: index, Partition: partition, Sort: sort})
		}
	}
	add(store.Log, allFacts, sort)
	add(store.ByType, h.Type, sort)
	add(store.BySource, h.Source, sort)
	add(store.ByHolder, h.ClaimedBy(), sort)
	add(store.ByParent, h.Parent, sort)
	if h.Root != h.Parent { // ByParent already lists a root's children
		add(store.ByRoot, h.Root, sort)
	}
	switch {
	case h.State == protocol.Published:
		add(store.Ready, queuePartition(h.QueueID, h.SupersededBy != ""), sortKey(h.Urgency(), h.ID))
	case h.IsDeadLetter():
		add(store.Ready, deadLetters, sort)
	case h.ListedState() == protocol.Expired:
		add(store.Ready, expiredFacts, sort)
	case h.State == protocol.Dead:
		add(store.Ready, otherDead, sort)
	}
	if h.State != protocol.Dead {
		add(store.ByState, string(h.State), sort)
	}
	if h.NextCheckAt == 0 {
		add(store.Due, endedFacts, endSort(h))
	} else {
		add(store.Due, deadlines, sortKey(h.NextCheckAt, sort))
	}
	return entries
}

func headTally(h *rules.Head) string { return string(h.ListedState()) + "/" + string(h.Trust) }
