package a2abus

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/core/report"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

const (
	usualPage   = 50
	largestPage = 100
)

var pageToken = regexp.MustCompile(`^(\d{20}\w{20})?$`)

// place orders tasks by their last change, as A2A asks.
func place(f *protocol.Fact) string { return fmt.Sprintf("%020.0f%s", f.StateSince*1e6, f.ID) }

func (a agent) ListTasks(ctx context.Context, r *a2a.ListTasksRequest) (_ *a2a.ListTasksResponse, err error) {
	defer a.translate(ctx, &err)
	if !pageToken.MatchString(r.PageToken) {
		return nil, refuse(a2a.ErrInvalidParams, "pageToken must be the nextPageToken of an earlier list")
	}
	if err := checkHistoryLength(r.HistoryLength); err != nil {
		return nil, err
	}
	facts, err := a.recent(ctx, r.ContextID)
	if err != nil {
		return nil, err
	}
	facts = slices.DeleteFunc(facts, func(f *protocol.Fact) bool { return !a.owns(f) || !a.fits(ctx, r, f) })
	slices.SortFunc(facts, func(a, b *protocol.Fact) int { return cmp.Compare(place(b), place(a)) })

	list := &a2a.ListTasksResponse{Tasks: []*a2a.Task{}, TotalSize: len(facts), PageSize: cmp.Or(r.PageSize, usualPage)}
	size, last := 0, ""
	for _, f := range facts {
		if r.PageToken != "" && place(f) >= r.PageToken {
			continue
		}
		if len(list.Tasks) == list.PageSize || size > protocol.MaxPageBytes/2 {
			list.NextPageToken = last
			break
		}
		show := a.taskOf
		if r.IncludeArtifacts {
			show = a.withArtifacts
		}
		task, err := show(ctx, f, r.HistoryLength)
		if err != nil {
			return nil, err
		}
		list.Tasks, last, size = append(list.Tasks, task), place(f), size+len(jsonio.Encode(task))
	}
	return list, nil
}

func (a agent) fits(ctx context.Context, r *a2a.ListTasksRequest, f *protocol.Fact) bool {
	status := statusOf(f)
	if r.Status != a2a.TaskStateUnspecified {
		if question, _ := a.openQuestion(ctx, f); question != nil { // after an error it counts as working
			status.State = a2a.TaskStateInputRequired
		}
	}
	return (r.ContextID == "" || r.ContextID == contextOf(f)) &&
		(r.Status == a2a.TaskStateUnspecified || r.Status == status.State) &&
		(r.StatusTimestampAfter == nil || !status.Timestamp.Before(*r.StatusTimestampAfter))
}

// recent reads one page of the key's newest facts, or of a context's, so that a list's cost does not grow with history.
func (a agent) recent(ctx context.Context, contextID string) ([]*protocol.Fact, error) {
	query := protocol.Query{SourceClawID: a.who.ClawID, Limit: new(protocol.MaxQueryLimit)}
	if contextID != "" {
		query.Type = a.threadOf(contextID)
	}
	page, err := report.BasicFor(a.as.Guest).Query(ctx, query)
	if err != nil || !protocol.IsID(contextID) {
		return page.Items, err
	}
	first, err := a.as.Fact(ctx, contextID, 0)
	if refusal.CodeOf(err) == refusal.NotFound {
		return page.Items, nil
	}
	return append(page.Items, first), err
}
