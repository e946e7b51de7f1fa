// Package batch makes a task of each of many items, and writes their outcomes in order.
//
// It keeps no state of its own. A task's idempotency key follows from the batch's name, the item's place and its content,
// so a batch that is run again finds the tasks that exist. Items and outcomes wait on the disk, and only a window of tasks is under way.
package batch

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Config says what a batch asks for.
type Config struct {
	// Name tells one batch from another, and Resumed says that it may have tasks already.
	Name    string
	Resumed bool
	// Task is each item's, less its payload. Its budget holds for all of them together.
	Task protocol.Draft
	// Prompt goes before each item.
	Prompt string
	// RetryFailed gives one more task to each item whose task had died before this run.
	RetryFailed bool
	// SaveTo is a folder for the results' files, or "".
	SaveTo string
}

// Batch is one run of a batch. Close it when it is over.
type Batch struct {
	Progress

	config   Config
	bus      *client.Client
	claw     *client.Claw
	identity protocol.Identity
	ends     *ends
	waiting  *waiting // nil unless the batch runs within a task
	// A window of thousands must not become as many connections, or as many files in memory.
	publishes, transfers, polls turns
	budgetSpent                 atomic.Bool
}

// Progress counts the items that have an outcome. It may be read while the batch runs.
type Progress struct {
	Done, Failed, Tokens atomic.Int64
	// Earlier counts those of them that had ended before this run, and OverBudget the failures that a budget has caused.
	Earlier, OverBudget atomic.Int64
}

// Open connects a run to the bus.
func Open(ctx context.Context, bus *client.Client, config Config) (_ *Batch, err error) {
	b := &Batch{config: config, bus: bus, publishes: make(turns, 96), transfers: make(turns, 16), polls: make(turns, 16)}
	if bus.IsHolderOf(config.Task.ParentID) {
		b.waiting = &waiting{bus: bus}
	}
	if b.identity, err = bus.Identity(ctx); err != nil {
		return nil, err
	}
	if config.Task.BudgetTokens > 0 && b.identity.Role.IsNarrow() {
		return nil, refusal.New(refusal.Forbidden, "a budget for a whole batch needs a key with the role agent, and yours has the role %s", b.identity.Role)
	}
	if b.claw, err = bus.Connect(ctx, protocol.ConnectRequest{Name: "map " + config.Name, SelfPaced: true, Filter: client.OwnFactsOnly()}); err != nil {
		return nil, err
	}
	if b.ends, err = listen(ctx, b.claw); err == nil && config.Task.BudgetTokens > 0 {
		err = b.openBudget(ctx)
	}
	if err != nil {
		b.Close(ctx)
		return nil, err
	}
	return b, nil
}

// Close leaves the unfinished tasks as they are, for the next run to find.
func (b *Batch) Close(ctx context.Context) {
	if b.ends != nil {
		b.ends.events.Close()
	}
	_ = b.claw.Disconnect(ctx) // a claw that is left behind retires by itself
}

// openBudget puts the tasks below a fact that holds the budget. A run with the same budget finds that fact, and what is spent of it.
func (b *Batch) openBudget(ctx context.Context) error {
	task := &b.config.Task
	root, err := b.claw.Publish(ctx, protocol.Draft{
		Type: "batch", Kind: protocol.Signal, Mode: protocol.Broadcast, Payload: payload.OfText(b.config.Name), ParentID: task.ParentID,
		BudgetTokens: task.BudgetTokens, IdempotencyKey: b.keyOf("budget", strconv.Itoa(task.BudgetTokens)),
	})
	if err != nil {
		return err
	}
	task.ParentID, task.BudgetTokens = root.ID, 0
	b.budgetSpent.Store(root.Budget.Spent >= root.Budget.Tokens)
	return nil
}

func (b *Batch) keyOf(parts ...string) string {
	return "map/" + protocol.DeriveID(append([]string{"batch", b.config.Name}, parts...)...)
}

// Map writes an Outcome for each item as a line of JSON, in the items' order, as soon as those before it are written.
// An item that fails is no error. After an error the batch can be resumed.
func (b *Batch) Map(ctx context.Context, items *Items, to io.Writer) error {
	lines, err := newSorter(to)
	if err != nil {
		return err
	}
	defer lines.close()
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return lines.drain(ctx, items.Count) })
	tasks.Go(func() error {
		underWay, place := newWindow(), 0
		for item, err := range items.all {
			if err != nil {
				return err
			}
			seat, err := underWay.enter(ctx, len(item.Input))
			if err != nil {
				return err
			}
			own := place
			tasks.Go(func() error {
				defer seat.leave()
				outcome, err := b.do(ctx, own, item, seat.started)
				if err != nil {
					return fmt.Errorf("%s: %w", item, err)
				}
				b.count(outcome)
				return lines.put(own, outcome.line())
			})
			place++
		}
		return nil
	})
	return tasks.Wait()
}

// turns lets so many do a thing at once.
type turns chan struct{}

// take does not watch a context, since whoever has a turn does.
func (t turns) take() (done func()) {
	t <- struct{}{}
	return func() { <-t }
}
