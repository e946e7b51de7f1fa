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
	URI         string  `json:"uri"`
}

func (c caller) query(in queryArguments) (any, error) {
	if in.URI != "" {
		return c.fileContent(in.URI)
	}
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
	f, err := c.await(id, waitSeconds)
	room := c.as.MostInAnAnswer()
	if err == nil {
		f, err = c.whole(f, &room)
	}
	if err != nil {
		return nil, err
	}
	read := briefOf(f, whole)
	for _, id := range f.ResultIDs {
		result, err := c.as.Fact(c.ctx, id, 0)
		if err == nil {
			result, err = c.whole(result, &room)
		}
		if err != nil {
			return nil, err
		}
		read.Results = append(read.Results, resultOf(result))
	}
	return read, c.as.NoteRead(c.ctx, call, f)
}

// await waits for a fact's end. If that is not soon, and the caller published it for a task that its key holds, the bus is told that the task waits.
func (c caller) await(id string, seconds float64) (*protocol.Fact, error) {
	const brief = 0.05
	f, err := c.as.Fact(c.ctx, id, min(seconds, brief))
	if err != nil || f.State.Ended() || seconds <= brief {
		return f, err
	}
	if worker, err := c.as.Principal().Worker(); err == nil && f.ParentID != "" && cmp.Or(f.ReplayedBy, f.SourceClawID) == c.who.ClawID {
		_, _ = worker.Wait(c.ctx, f.ParentID, protocol.WaitRequest{For: id}) // it is refused if the parent is another's
	}
	return c.as.Fact(c.ctx, id, seconds-brief)
}
