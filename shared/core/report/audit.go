package report

import (
	"context"
	"errors"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

var errPageIsFull = errors.New("the page is full")

// Audit lists what admins have done, newest first.
func (rp Reporter) Audit(ctx context.Context, cursor string) (page Page[*protocol.Act], err error) {
	const pageSize = 100
	if err := rules.CheckCursor(cursor); err != nil {
		return page, err
	}
	newest := records.Catalog(records.Acts)
	newest.To, newest.Descending = cursor, true
	err = records.Visit(ctx, rp.db, records.Acts, func(_ string, act *protocol.Act) error {
		if len(page.Items) == pageSize {
			page.Next = records.ActCursor(page.Items[pageSize-1])
			return errPageIsFull
		}
		page.Items = append(page.Items, act)
		return nil
	}, newest)
	if errors.Is(err, errPageIsFull) {
		err = nil
	}
	return page, err
}
