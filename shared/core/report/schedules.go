package report

import (
	"context"
	"errors"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Schedules lists the schedules, by name. One whose key no longer works shows as stopped before its next firing finds that out.
func (rp Reporter) Schedules(ctx context.Context, cursor string) (page Page[protocol.Schedule], err error) {
	const pageSize = 250
	if cursor != "" {
		if err := rules.CheckName("cursor", cursor); err != nil {
			return page, err
		}
	}
	keys, size := rp.db.Begin(ctx), 0
	err = records.Visit(ctx, rp.db, records.Schedules, func(_ string, s *rules.Schedule) error {
		if len(page.Items) == pageSize || size > protocol.MaxPageBytes/4 {
			page.Next = page.Items[len(page.Items)-1].Name
			return errPageIsFull
		}
		if s.State == protocol.ScheduleActive && keys.KeyOf(s) == nil {
			s.Stop()
		}
		page.Items, size = append(page.Items, s.Show()), size+len(s.Settings.Task.Payload)
		return keys.Err
	}, records.Catalog(records.Schedules).Past(cursor))
	if errors.Is(err, errPageIsFull) {
		err = nil
	}
	return page, err
}
