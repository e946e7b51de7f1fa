package bus

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"factbus/shared/jsonio"
	"factbus/shared/protocol"
	"factbus/shared/rules"
	"factbus/shared/store"
)

// A line of an export has one of these fields. What the bus can work out again, such as slots and lanes, is left out.
type line struct {
	Start  *meta           `json:"factbus,omitzero"`
	Key    *rules.Key      `json:"key,omitzero"`
	Schema *exportedSchema `json:"schema,omitzero"`
	Claw   *rules.Claw     `json:"claw,omitzero"`
	Fact   *rules.Fact     `json:"fact,omitzero"`
	End    *Counts         `json:"end,omitzero"` // so that a file which was cut short is known for one
}

type exportedSchema struct {
	Type string `json:"fact_type"`
	protocol.SchemaRequest
}

// Counts says how much an export holds.
type Counts struct {
	Keys    int `json:"keys"`
	Schemas int `json:"schemas"`
	Claws   int `json:"claws"`
	Facts   int `json:"facts"`
}

func (c *Counts) add(l line) {
	switch {
	case l.Key != nil:
		c.Keys++
	case l.Schema != nil:
		c.Schemas++
	case l.Claw != nil:
		c.Claws++
	case l.Fact != nil:
		c.Facts++
	}
}

// Export writes the whole bus as JSON Lines. On a running bus each record is as it was when read.
// Facts go oldest first, so the results of a fact that reads as resolved are still to come.
func (b *Bus) Export(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	var counts Counts
	write := func(l line) bool {
		counts.add(l)
		_, err := out.Write(append(jsonio.Encode(l), '\n')) // Flush returns the same error
		return err == nil
	}
	write(line{Start: &meta{Format: Format, Secret: b.secret}})
	if err := b.exportRecords(ctx, write); err != nil {
		return err
	}
	everyFact := b.walk(ctx, pageSize, store.Range{Index: store.Log, Partition: allFacts})
	for facts, err := range b.facts(ctx, everyFact, anyHead, anyFact) {
		if err != nil {
			return err
		}
		for _, f := range facts {
			if !write(line{Fact: &f}) {
				return out.Flush()
			}
		}
	}
	if err := b.durable(ctx); err != nil {
		return err
	}
	write(line{End: &counts})
	return out.Flush()
}

func (b *Bus) exportRecords(ctx context.Context, write func(line) bool) error {
	// A claw that changes state moves between partitions, and could slip past one walk. So a second follows.
	written := map[string]bool{}
	writeClaw := func(id string, c *rules.Claw) bool {
		isNew := !written[id]
		written[id] = true
		return !isNew || write(line{Claw: c})
	}
	return cmp.Or(
		records(ctx, b, keys, func(_ string, key *rules.Key) bool { return write(line{Key: key}) }, catalog(keys)),
		records(ctx, b, schemas, func(name string, r *protocol.SchemaRequest) bool {
			factType, _ := splitSchemaName(name)
			return write(line{Schema: &exportedSchema{factType, *r}})
		}, catalog(schemas)),
		records(ctx, b, claws, writeClaw, everyClaw("")...),
		records(ctx, b, claws, writeClaw, everyClaw("")...),
	)
}
