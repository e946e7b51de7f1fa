package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"factbus/shared/core/glob"
	"factbus/shared/protocol"
)

// Queue is the part of a fact that many share, and that decides most of a match.
// Waiting facts are indexed by it, since no index serves an OR of globs and sets.
type Queue struct {
	Type         string        `cbor:"1,keyasint"`
	Kind         protocol.Kind `cbor:"2,keyasint"`
	Mode         protocol.Mode `cbor:"3,keyasint"`
	Capabilities []string      `cbor:"4,keyasint,omitempty"`
	Tags         []string      `cbor:"5,keyasint,omitempty"`
	// These are set only for facts that can be claimed. Each lets a claim pass over a whole queue.
	Group      string `cbor:"6,keyasint,omitempty"`
	Depth      int    `cbor:"7,keyasint,omitempty"`
	HasSubject bool   `cbor:"8,keyasint,omitempty"`

	Narrow bool `cbor:"9,keyasint,omitempty"` // see Body.Narrow
}

// In a shared queue these stand for the type of any thread, and the tag of any run.
const (
	AnyThread = protocol.ThreadPrefix + "*"
	anyRun    = protocol.RunTagPrefix + "*"
)

// Queue returns the fact's queue, with its own type and tags. It waits in the Shared form of that.
func (f Fact) Queue() Queue {
	q := Queue{Type: f.Type, Kind: f.Kind, Mode: f.Mode, Capabilities: f.Capabilities, Tags: f.Tags, Narrow: f.Narrow}
	if f.Mode == protocol.Exclusive {
		q.Group, q.Depth, q.HasSubject = f.Group, len(f.Chain), f.SubjectKey != ""
	}
	return q
}

// Shared leaves out the name of a thread or a run, or each of those would have a queue of its own.
func (q Queue) Shared() Queue {
	q.Type = sharedType(q.Type)
	if slices.ContainsFunc(q.Tags, isRunTag) {
		q.Tags = append(slices.DeleteFunc(slices.Clone(q.Tags), isRunTag), anyRun)
	}
	return q
}

func sharedType(factType string) string {
	if strings.HasPrefix(factType, protocol.ThreadPrefix) {
		return AnyThread
	}
	return factType
}

func isRunTag(tag string) bool { return strings.HasPrefix(tag, protocol.RunTagPrefix) }

// SharedTag is the tag under which a shared queue lists facts that have this one.
func SharedTag(tag string) string {
	if isRunTag(tag) {
		return anyRun
	}
	return tag
}

// IsExact reports whether the queue's facts all have just its type and tags.
func (q Queue) IsExact() bool { return q.Type != AnyThread && !slices.Contains(q.Tags, anyRun) }

// ID is the queue's id.
func (q Queue) ID() string {
	return protocol.DeriveID("queue", q.Type, string(q.Kind), string(q.Mode), strings.Join(q.Capabilities, "\n"), strings.Join(q.Tags, "\n"),
		q.Group, strconv.Itoa(q.Depth), strconv.FormatBool(q.HasSubject), strconv.FormatBool(q.Narrow))
}

// IsTask reports whether the queue's facts are tasks.
func (q Queue) IsTask() bool { return protocol.IsTask(q.Kind, q.Mode) }

// IsExclusive reports whether the queue's facts can be claimed.
func (q Queue) IsExclusive() bool { return q.Mode == protocol.Exclusive }

// QueueKey is the same for filters that admit the same queues.
func (f *Filter) QueueKey() string {
	return fmt.Sprintf("%q%q%q%q%q%t", f.CapabilityOffer, f.DomainInterests, f.TypePatterns, f.Modes, f.Kinds, f.Narrow)
}

// Admits reports whether facts of a shared queue can match.
func (f *Filter) Admits(q Queue) bool {
	mayBeThread := func(pattern string) bool {
		prefix := glob.Prefix(pattern)
		return strings.HasPrefix(prefix, protocol.ThreadPrefix) || prefix != pattern && prefix == protocol.ThreadPrefix[:min(len(prefix), len(protocol.ThreadPrefix))]
	}
	mayInterest := q.Type == AnyThread && slices.ContainsFunc(f.TypePatterns, mayBeThread) || slices.Contains(q.Tags, anyRun) && slices.ContainsFunc(f.DomainInterests, isRunTag)
	if mayInterest && !f.Narrow && !q.Narrow {
		return f.stopsKind(q) == ""
	}
	return f.stopsQueue(q) == ""
}
