package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"factbus/shared/protocol"
)

func factPath(id string) string { return "/facts/" + url.PathEscape(id) }

// Fact reads a fact as it is now. Of a long payload it has only the start, as have lists and events; see Whole.
func (c *Client) Fact(ctx context.Context, id string) (*protocol.Fact, error) {
	return callWithRetry[*protocol.Fact](ctx, c, http.MethodGet, factPath(id), nil)
}

// Ended returns a fact once it is resolved or dead. It polls, which on AWS holds a function; a publisher should use Events.Await.
func (c *Client) Ended(ctx context.Context, id string) (*protocol.Fact, error) {
	defer c.WaitFor(ctx, id)()
	for {
		f, err := callWithRetry[*protocol.Fact](ctx, c, http.MethodGet, factPath(id)+"?wait_seconds="+strconv.Itoa(protocol.MaxWaitSeconds), nil)
		if err != nil || f.State.Ended() {
			return f, err
		}
	}
}

// Why explains why a fact waits.
func (c *Client) Why(ctx context.Context, id string) (protocol.Why, error) {
	return callWithRetry[protocol.Why](ctx, c, http.MethodGet, factPath(id)+"/why", nil)
}

// Context lists what a task refers to: its inputs, the earlier turns of its thread, and all their files.
func (c *Client) Context(ctx context.Context, id string) (protocol.Context, error) {
	return callWithRetry[protocol.Context](ctx, c, http.MethodGet, factPath(id)+"/context", nil)
}

// Results reads the result facts of a resolved fact, unless they came with it, and makes each Whole.
func (c *Client) Results(ctx context.Context, f *protocol.Fact) ([]*protocol.Fact, error) {
	results, err := c.BulkResults(ctx, f)
	if err != nil {
		return nil, err
	}
	results = slices.Clone(results)
	for i, result := range results {
		if results[i], err = c.Whole(ctx, result); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// BulkResults is Results that leaves each long payload in its PayloadFile, to be streamed with Download.
func (c *Client) BulkResults(ctx context.Context, f *protocol.Fact) (results []*protocol.Fact, err error) {
	if f.Results != nil {
		return f.Results, nil
	}
	results = make([]*protocol.Fact, len(f.ResultIDs))
	for i, id := range f.ResultIDs {
		if results[i], err = c.Fact(ctx, id); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Query yields every fact that fits, newest first. Its Limit is the size of a page.
func (c *Client) Query(ctx context.Context, q protocol.Query) iter.Seq2[*protocol.Fact, error] {
	return list[*protocol.Fact](ctx, c, "/facts", parameters(q))
}

// Tree yields a fact and then its descendants, oldest first.
func (c *Client) Tree(ctx context.Context, id string) iter.Seq2[*protocol.Fact, error] {
	return list[*protocol.Fact](ctx, c, factPath(id)+"/tree", nil)
}

// DeadLetters is Query over the facts that died undone. It needs an admin key, as do Redispatch and Cancel.
func (c *Client) DeadLetters(ctx context.Context, q protocol.Query) iter.Seq2[*protocol.Fact, error] {
	return list[*protocol.Fact](ctx, c, "/admin/dead-letter", parameters(q))
}

// Redispatch brings a dead fact back. It is sent once.
func (c *Client) Redispatch(ctx context.Context, id string) (protocol.Receipt, error) {
	return call[protocol.Receipt](ctx, c, http.MethodPost, "/admin"+factPath(id)+"/redispatch", nil)
}

// Cancel kills anybody's fact and its unfinished descendants.
func (c *Client) Cancel(ctx context.Context, id string) (protocol.Receipt, error) {
	return callWithRetry[protocol.Receipt](ctx, c, http.MethodPost, factPath(id)+"/cancel", nil)
}

func parameters(q protocol.Query) url.Values {
	values := url.Values{}
	set := func(name, value string, given bool) {
		if given {
			values.Set(name, value)
		}
	}
	set("fact_type", q.Type, q.Type != "")
	set("state", string(q.State), q.State != "")
	set("source_claw_id", q.SourceClawID, q.SourceClawID != "")
	set("claimed_by", q.ClaimedBy, q.ClaimedBy != "")
	set("parent_fact_id", q.ParentID, q.ParentID != "")
	set("min_confidence", strconv.FormatFloat(q.MinConfidence, 'g', -1, 64), q.MinConfidence != 0)
	set("exclude_superseded", "true", q.ExcludeSuperseded)
	set("only_tasks", "true", q.OnlyTasks)
	set("capability", q.Capability, q.Capability != "")
	set("group", q.Group, q.Group != "")
	set("cursor", q.Cursor, q.Cursor != "")
	if q.Limit != nil {
		values.Set("limit", strconv.Itoa(*q.Limit))
	}
	return values
}
