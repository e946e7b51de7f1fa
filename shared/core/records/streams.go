package records

import (
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// PiecesAtOnce is how many pieces of a stream are read together.
const PiecesAtOnce = 100

// PieceKey has the fact's sequence number, since its id may come again once it has been removed. The first place is 0.
func PieceKey(h *rules.Head, place int) store.Key { return Pieces.numbered(LogSort(h), place) }

// PiecesOf returns the keys of a stream's pieces from one place on, up to a number of them.
func PiecesOf(h *rules.Head, from, most int) (keys []store.Key) {
	for place := from; place < h.Stream.Pieces && len(keys) < most; place++ {
		keys = append(keys, PieceKey(h, place))
	}
	return keys
}

// PutPiece stages a piece that the head has just counted, and the head.
func (t *Tx) PutPiece(h *rules.Head, piece []protocol.Chunk) {
	key := PieceKey(h, h.Stream.Pieces-1)
	t.KnownAbsent(key)
	t.Put(key, &piece)
	t.SaveHead(h)
}

// Pieces reads the next of a stream's pieces. One that is gone, as its fact is being removed, is empty.
func (t *Tx) Pieces(h *rules.Head, from int) [][]protocol.Chunk {
	keys := PiecesOf(h, from, PiecesAtOnce)
	t.Fetch(keys...)
	pieces := make([][]protocol.Chunk, len(keys))
	for i, key := range keys {
		if piece := Load[[]protocol.Chunk](t, key); piece != nil {
			pieces[i] = *piece
		}
	}
	return pieces
}

// RemoveStream deletes a fact's pieces, which may be more than one commit takes.
func (db *DB) RemoveStream(ctx context.Context, h *rules.Head) error {
	return db.removeAll(ctx, PiecesOf(h, 0, h.Stream.Pieces))
}
