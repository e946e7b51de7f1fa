package supervisor

import (
	"context"
	"time"
)

const (
	reportEvery = time.Second
	// quietest keeps the run's claw from looking offline while a long step goes on.
	quietest = 45 * time.Second
)

// reporting tells how the run is going, until stop is called.
func (r *Run) reporting(tell func(line string)) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		told, toldAt := "", time.Now()
		for tick := time.Tick(reportEvery); ; {
			select {
			case <-stopped:
				return
			case <-tick:
			}
			if line := r.Board.Summary(); line != told || time.Since(toldAt) > quietest {
				told, toldAt = line, time.Now()
				tell(line)
			}
		}
	}()
	return func() { close(stopped) }
}

// lastWords gives the time to write down an end, even when that end is the context's.
func lastWords(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
}

// leave retires the claw of a run that has ended.
func (r *Run) leave(ctx context.Context) {
	_ = r.claw.Disconnect(ctx) // a claw that is left behind retires by itself
}
