package records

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

// Family is the records of one type, and the start of their keys.
type Family string

// The families, and the records that stand alone.
const (
	Heads    Family = "head/"     // rules.Head
	Bodies   Family = "body/"     // rules.Body
	Ballots  Family = "votes/"    // rules.Votes
	Links    Family = "link/"     // the id of a join, under its input's id and its place
	Subjects Family = "subject/"  // the id of the latest fact
	Attempts Family = "attempts/" // rules.Attempts
	Queues   Family = "queue/"    // queueRecord
	Limits   Family = "limit/"    // rules.Limit, by capability
	Pieces   Family = "piece/"    // []protocol.Chunk, under a fact and its place in that fact's stream
	Sums     Family = "usage/"    // protocol.DailyUsage, under its row and a shard
	Blobs    Family = "blob/"     // rules.Blob
	// A record has one place in each index. So these, which hold nothing, give their owner a place under each of several words.
	queueWords Family = "word/"      // a queue, by its capabilities and tags
	offerings  Family = "offering/"  // a live claw, by its capabilities
	Types      Family = "type/"      // factType
	Schemas    Family = "schema/"    // protocol.SchemaRequest
	Claws      Family = "claw/"      // rules.Claw
	Slots      Family = "slots/"     // rules.Slots
	Isolations Family = "isolation/" // rules.Isolation
	Acts       Family = "act/"       // protocol.Act
	Schedules  Family = "schedule/"  // rules.Schedule, by name
	Pendings   Family = "pending/"   // rules.Pending, by type and time
	Outboxes   Family = "outbox/"    // rules.Outbox, by type

	// All spaces share these, and the records that stand alone. They are listed in the default space's indexes.
	Keys   Family = "key/"   // rules.Key
	Spaces Family = "space/" // rules.Space, by name
	wakes  Family = "wake/"  // wake, by the space's id

	MetaKey    store.Key = "meta"
	KeyringKey store.Key = "keyring"
	UptimeKey  store.Key = "uptime" // rules.Uptime
)

func isShared(key store.Key) bool {
	in := func(f Family) bool { return strings.HasPrefix(string(key), string(f)) }
	return in(Keys) || in(Spaces) || in(wakes) || key == MetaKey || key == KeyringKey || key == UptimeKey
}

// Announced lists how the keys start whose changes Announce acts on. A feed may leave out all others.
var Announced = []string{string(Heads), string(Claws), string(Limits), string(Keys), string(KeyringKey)}

// Key bounds the id, which may be any text from a caller. No record's id is that long.
func (f Family) Key(id string) store.Key {
	const longest = 3 * protocol.MaxNameBytes
	return store.Key(string(f) + strings.ToValidUTF8(id[:min(len(id), longest)], "\x00"))
}

// ID returns the id in a key, if the key is of this family.
func (f Family) ID(key store.Key) (id string, ok bool) {
	return strings.CutPrefix(string(key), string(f))
}

// numbered names one of an owner's records in a family, such as a link among an input's joins.
func (f Family) numbered(owner string, place int) store.Key {
	return f.Key(owner + "/" + strconv.Itoa(place))
}

// SchemaName sorts a type's versions together. No name holds a control character.
func SchemaName(factType, version string) string { return factType + "\t" + version }

// SplitSchemaName undoes SchemaName.
func SplitSchemaName(name string) (factType, version string) {
	factType, version, _ = strings.Cut(name, "\t")
	return factType, version
}

// The partitions that have fixed names.
const (
	AllFacts     = "facts"   // in Log
	DeadLetters  = "dead"    // in Ready, which a dead fact has left
	ExpiredFacts = "expired" // in Ready
	OtherDead    = "other"   // in Ready: cancelled facts that were no tasks
	Deadlines    = "due"     // in Due: every unfinished fact, and all else that has a deadline, by when to look at it
	EndedFacts   = "ended"   // in Due, by when they ended
)

// Never is the deadline of a join, which waits only for its inputs.
const Never = rules.Time(math.MaxInt64)

// NumberWidth is how much of a sort key its number takes.
const NumberWidth = 16

// SortKey writes a number so that texts sort as the numbers do, and then what makes it unique.
func SortKey[N ~int64](n N, rest string) string {
	var raw [8]byte
	var digits [NumberWidth]byte
	binary.BigEndian.PutUint64(raw[:], uint64(n))
	hex.Encode(digits[:], raw[:])
	return string(digits[:]) + rest
}

// NumberOf returns the number that a sort key starts with.
func NumberOf(sort string) int64 {
	n, _ := strconv.ParseInt(sort[:NumberWidth], 16, 64) // SortKey wrote it
	return n
}

// LogSort orders facts by acceptance. It is also a page's cursor.
func LogSort(h *rules.Head) string { return SortKey(h.Sequence, h.ID) }

// EndSort orders ended facts by their end.
func EndSort(h *rules.Head) string { return SortKey(h.Since, h.ID) }

// queuePartition is where a queue's facts wait. Superseded facts wait apart, so that the filters which exclude them never read them.
func queuePartition(queue string, superseded bool) string {
	if superseded {
		return queue + "/superseded"
	}
	return queue
}

// bySubject is the partition that lists a queue's facts by their subject.
func bySubject(partition string) string { return "subjects/" + partition }

// startingWith is the part of a catalog whose sort keys have a prefix.
func startingWith(partition Family, prefix string) store.Range {
	return store.Range{Index: store.Catalog, Partition: string(partition), From: prefix, To: prefix + "\U0010FFFF"}
}

func due(at rules.Time, rest string) store.Entry {
	return store.Entry{Index: store.Due, Partition: Deadlines, Sort: SortKey(at, rest)}
}

func listed(partition Family, sort string) store.Entry {
	return store.Entry{Index: store.Catalog, Partition: string(partition), Sort: sort}
}

// Catalog is the range that lists a family's records.
func Catalog(partition Family) store.Range {
	return store.Range{Index: store.Catalog, Partition: string(partition)}
}

// ClawsIn is the catalog of the claws in a state.
func ClawsIn(state protocol.ClawState) Family { return Claws + Family(state) }

func headEntries(h *rules.Head) []store.Entry {
	sort := LogSort(h)
	entries := make([]store.Entry, 0, 8)
	add := func(index store.Index, partition, sort string) {
		if partition != "" {
			entries = append(entries, store.Entry{Index: index, Partition: partition, Sort: sort})
		}
	}
	add(store.Log, AllFacts, sort)
	add(store.ByType, h.Type, sort)
	add(store.BySource, h.Source, sort)
	add(store.ByHolder, h.ClaimedBy(), sort)
	add(store.ByCaller, h.Caller, sort)
	add(store.ByParent, h.Parent, sort)
	if h.Root != h.Parent { // ByParent already lists a root's children
		add(store.ByRoot, h.Root, sort)
	}
	switch {
	case h.State == protocol.Published:
		add(store.Ready, queuePartition(h.QueueID, h.SupersededBy != ""), SortKey(h.Urgency(), h.ID+h.About))
		if h.About != "" {
			add(store.Catalog, bySubject(queuePartition(h.QueueID, h.SupersededBy != "")), h.About+"\t"+SortKey(h.Urgency(), h.ID))
		}
	case h.IsDeadLetter():
		add(store.Ready, DeadLetters, sort)
	case h.ListedState() == protocol.Expired:
		add(store.Ready, ExpiredFacts, sort)
	case h.State == protocol.Dead:
		add(store.Ready, OtherDead, sort)
	}
	if h.State != protocol.Dead {
		add(store.ByState, string(h.State), sort)
	}
	if h.NextCheckAt == 0 {
		add(store.Due, EndedFacts, EndSort(h))
	} else {
		add(store.Due, Deadlines, SortKey(h.NextCheckAt, sort))
	}
	return entries
}

// HeadTally is the label that a fact is counted under.
func HeadTally(h *rules.Head) string { return string(h.ListedState()) + "/" + string(h.Trust) }

// EveryClaw is the ranges of the claws whose ids come after a cursor.
func EveryClaw(cursor string) (ranges []store.Range) {
	for _, state := range protocol.ClawStates {
		ranges = append(ranges, Catalog(ClawsIn(state)).Past(cursor))
	}
	return ranges
}
