package mcpbus

import (
	"cmp"

	"factbus/shared/core/report"
	"factbus/shared/protocol"
)

type queryArguments struct {
	protocol.Query
	ID          string  `json:"fact_id"`
	WaitSeconds float64 `json:"wait_seconds"`
}

func (c caller) query(in queryArguments) (any, error) {
	if in.ID != "" {
		return c.read(in.ID, min(in.WaitSeconds, protocol.MaxWaitSeconds))
	}
	in.Limit = cmp.Or(in.Limit, new(20))
	page, err := report.BasicFor(c.as.Guest).Query(c.ctx, in.Query)
	listed := struct {
		Count int     `json:"count"`
		Facts []brief `json:"facts"`
		More  bool    `json:"more,omitzero"`
	}{Count: len(page.Items), More: page.Next != ""}
	for _, f := range page.Items {
		listed.Facts = append(listed.Facts, briefOf(f, glance))
	}
	return listed, err
}

// read lets each of an agent's sessions wait for its own subtask. Sense would give the outcome to whichever asks first.
func (c caller) read(id string, waitSeconds float64) (any, error) {
	call, err := c.as.BeginCall(c.ctx, c.who, c.call)
	if err != nil {
		return nil, err
	}
	defer c.tellProgress(id)()
	f, err := c.as.Fact(c.ctx, id, waitSeconds)
	if err != nil {
		return nil, err
	}
	read := briefOf(f, whole)
	for _, id := range f.ResultIDs {
		result, err := c.as.Fact(c.ctx, id, 0)
		if err != nil {
			return nil, err
		}
		read.Results = append(read.Results, resultOf(result))
	}
	return read, c.as.NoteRead(c.ctx, call, f)
}
