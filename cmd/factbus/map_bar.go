package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/agents/batch"
)

// progressBar shows a batch's progress on a terminal. The batch's lines are written through it, so that the two do not mix.
type progressBar struct {
	*batch.Progress
	total   int64
	start   time.Time
	out     io.Writer
	status  statusLine
	stopped chan struct{}

	mu      sync.Mutex
	midLine bool // on a terminal that shows the lines too
}

func showBar(cmd *cobra.Command, progress *batch.Progress, total int) *progressBar {
	bar := &progressBar{Progress: progress, total: int64(total), start: time.Now(), out: cmd.OutOrStdout(), status: statusLine{cmd.ErrOrStderr()}, stopped: make(chan struct{})}
	go func() {
		for tick := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-tick:
				bar.draw()
			case <-bar.stopped:
				return
			}
		}
	}()
	return bar
}

func (p *progressBar) Write(lines []byte) (int, error) {
	if !isTerminal(p.out) {
		return p.out.Write(lines)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.midLine {
		p.status.clear()
	}
	p.midLine = !bytes.HasSuffix(lines, []byte("\n"))
	return p.out.Write(lines)
}

func (p *progressBar) draw() {
	const width = 20
	p.mu.Lock()
	defer p.mu.Unlock()
	done := p.Done.Load()
	filled := int(width * done / max(p.total, 1))
	line := strings.Repeat("█", filled) + strings.Repeat("░", width-filled) + " " + p.counts()
	if own := done - p.Earlier.Load(); own > 0 && done < p.total { // what an earlier run did says nothing of the pace
		line += fmt.Sprintf(", %s left", (time.Since(p.start) / time.Duration(own) * time.Duration(p.total-done)).Round(time.Second))
	}
	if !p.midLine {
		p.status.show(line)
	}
}

func (p *progressBar) counts() string {
	return fmt.Sprintf("%d/%d, %d failed, %d tokens", p.Done.Load(), p.total, p.Failed.Load(), p.Tokens.Load())
}

func (p *progressBar) finish() {
	p.stopped <- struct{}{}
	p.status.note(fmt.Sprintf("factbus: %s, in %s", p.counts(), time.Since(p.start).Round(10*time.Millisecond)))
}
