package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"factbus/shared/agents/supervisor"
)

// showBoard draws the steps on a terminal as they move. Elsewhere it writes a line for each that ends or is rejected.
func showBoard(out io.Writer, board *supervisor.Board) (stop func()) {
	if !isTerminal(out) {
		board.Moved = func(row supervisor.Row) {
			switch row.Phase {
			case supervisor.Done, supervisor.Rejected, supervisor.Failed:
				fmt.Fprintf(out, "%s: %s\n", row.Name, row.Phase) // no note, since this may be a log
			case supervisor.Asking:
				fmt.Fprintf(out, "%s: %s (%s)\n", row.Name, row.Phase, row.Note)
			default:
			}
		}
		return func() {}
	}
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		drawn := 0
		for tick, last := time.Tick(100*time.Millisecond), false; !last; {
			select {
			case <-tick:
			case <-stopped:
				last = true
			}
			width, height, _ := term.GetSize(int(out.(*os.File).Fd())) // 0 if they are not known
			lines := boardLines(board, cmp.Or(width, 80), cmp.Or(height, 24))
			// Wrapping is off while it draws, since wide characters would spoil the count of lines.
			fmt.Fprint(out, "\x1b[?7l\r", strings.Repeat("\x1b[A", drawn), strings.Join(lines, "\x1b[K\n"), "\x1b[K\n\x1b[J\x1b[?7h")
			drawn = len(lines)
		}
	})
	return func() {
		close(stopped)
		drawing.Wait()
	}
}

// byInterest is the order in which rows keep their place on a screen that is too small for all.
var byInterest = []supervisor.Phase{
	supervisor.Asking, supervisor.Failed, supervisor.Rejected, supervisor.Working, supervisor.InReview, supervisor.Queued, supervisor.Blocked, supervisor.Done,
}

func boardLines(board *supervisor.Board, width, height int) (lines []string) {
	rows := board.Rows()
	if room := max(height-3, 1); len(rows) > room {
		slices.SortStableFunc(rows, func(a, b supervisor.Row) int {
			return slices.Index(byInterest, a.Phase) - slices.Index(byInterest, b.Phase)
		})
		rows = rows[:room]
	}
	nameWidth, capabilityWidth := 0, 0
	for i, row := range rows {
		rows[i].Capability = oneLine(row.Capability, 24)
		nameWidth, capabilityWidth = max(nameWidth, len(row.Name)), max(capabilityWidth, len(rows[i].Capability))
	}
	for _, row := range rows {
		if row.Rejections > 0 {
			row.Note = fmt.Sprintf("try %d %s", row.Rejections+1, row.Note)
		}
		lines = append(lines, fmt.Sprintf("  %-*s  %-*s  %-9s  %s", nameWidth, row.Name, capabilityWidth, row.Capability, row.Phase, oneLine(row.Note, max(width, 2))))
	}
	return append(lines, board.Summary())
}
