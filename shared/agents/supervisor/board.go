package supervisor

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"factbus/shared/protocol"
)

// Phase is how far a row has come.
type Phase string

// The phases.
const (
	Blocked  Phase = "blocked" // by the steps that it needs
	Asking   Phase = "asking"  // a person
	Queued   Phase = "queued"
	Working  Phase = "working"
	InReview Phase = "in review"
	Rejected Phase = "rejected"
	Done     Phase = "done"
	Failed   Phase = "failed"
)

// Row is a step, the planning or the writing, as it stands.
type Row struct {
	Name, Capability string
	IsStep           bool
	Phase            Phase
	Note             string // its worker's progress or last error, or its reviewer's reasons
	Rejections       int
	Results          []string
	Unreviewed       bool
}

// Board is a run as people see it. It is safe for concurrent use.
type Board struct {
	// Moved, if set before the run starts, is told when a row enters a phase. Calls do not overlap, and must not use the board.
	Moved func(Row)

	mu   sync.Mutex
	rows []Row
}

// Rows returns the rows as they are now.
func (b *Board) Rows() []Row {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.rows)
}

// Summary is the board in one line.
func (b *Board) Summary() string {
	rows, done := b.Rows(), b.results()
	var active []string
	for _, row := range rows {
		if row.Phase == Working || row.Phase == InReview || row.Phase == Asking {
			active = append(active, row.Name+" "+string(row.Phase))
		}
	}
	steps := slices.DeleteFunc(rows, func(row Row) bool { return !row.IsStep })
	if len(steps) == 0 {
		return "planning"
	}
	return strings.Join(append([]string{fmt.Sprintf("%d of %d steps done", len(done), len(steps))}, active[:min(len(active), 3)]...), ", ")
}

func (b *Board) results() (done []Result) {
	for _, row := range b.Rows() {
		if row.IsStep && (row.Phase == Done || row.Results != nil) {
			done = append(done, Result{Name: row.Name, IDs: row.Results, Unreviewed: row.Unreviewed})
		}
	}
	return done
}

type boardRow struct {
	board *Board
	index int
}

func (b *Board) add(row Row) boardRow {
	b.mu.Lock()
	defer b.mu.Unlock()
	row.Phase = Blocked
	b.rows = append(b.rows, row)
	return boardRow{b, len(b.rows) - 1}
}

func (r boardRow) change(edit func(*Row)) {
	r.board.mu.Lock()
	defer r.board.mu.Unlock()
	row := &r.board.rows[r.index]
	before := *row
	if edit(row); r.board.Moved != nil && (row.Phase != before.Phase || row.Rejections != before.Rejections) {
		r.board.Moved(*row)
	}
}

// follow shows the states of one of the row's tasks.
func (r boardRow) follow(active Phase) func(*protocol.Fact) {
	return func(f *protocol.Fact) {
		r.change(func(row *Row) {
			row.Phase, row.Note = active, f.Progress
			if f.State != protocol.Claimed {
				row.Note = f.LastError
			}
			if f.State != protocol.Claimed && active == Working {
				row.Phase = Queued
			}
			if len(f.WaitsFor) > 0 {
				row.Note = "it waits for a subtask, or for an answer; see factbus inbox"
			}
		})
	}
}

func (r boardRow) end(err error) {
	r.change(func(row *Row) {
		if row.Phase, row.Note = Done, ""; err != nil {
			row.Phase = Failed
		}
	})
}
