package backup

import (
	"errors"
	"strings"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

type exportedSum struct {
	ID string `json:"id"`
	protocol.DailyUsage
}

// An exportedPiece follows its fact.
type exportedPiece struct {
	FactID   string           `json:"fact_id"`
	Sequence int64            `json:"sequence_number"`
	Place    int              `json:"place"`
	Chunks   []protocol.Chunk `json:"chunks"`
}

func (e *exporter) writeUsage() error {
	return records.Visit(e.ctx, e.db, records.Sums, func(id string, sum *protocol.DailyUsage) error {
		return e.write(line{Usage: &exportedSum{id, *sum}})
	}, records.Catalog(records.Sums))
}

func (e *exporter) writeStream(h *rules.Head) error {
	for from := 0; from < h.Stream.Pieces; from += records.PiecesAtOnce {
		t := e.db.Begin(e.ctx)
		for i, chunks := range t.Pieces(h, from) {
			if t.Err == nil {
				t.Err = e.write(line{Piece: &exportedPiece{h.ID, h.Sequence, from + i, chunks}})
			}
		}
		if t.Err != nil {
			return t.Err
		}
	}
	return nil
}

func (s *exportedSum) check() error {
	if s.Day == "" || !strings.HasPrefix(s.ID, s.Day+"/") {
		return errors.New("the usage lacks its day or its id")
	}
	return nil
}

func (s *exportedSum) restore(t *records.Tx) {
	if records.Load[protocol.DailyUsage](t, records.Sums.Key(s.ID)) == nil {
		t.AddUsage(s.ID, s.DailyUsage)
	}
}

func (p *exportedPiece) restore(t *records.Tx) {
	key := records.PieceKey(&rules.Head{ID: p.FactID, Sequence: p.Sequence}, p.Place)
	t.Fetch(key)
	t.Put(key, &p.Chunks)
}
