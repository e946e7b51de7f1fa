package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// An interview tells the user of the questions that a task waits for. On a terminal it also takes the answers.
type interview struct {
	bus    *client.Client
	out    io.Writer
	typed  func() <-chan string // nil without a terminal
	told   map[string]bool
	asking atomic.Bool // the terminal's last line is a prompt
}

// newInterview returns nil within a task, whose user is whoever asked for that.
func newInterview(cmd *cobra.Command, bus *client.Client) *interview {
	if enclosingTask(bus) != "" {
		return nil
	}
	i := &interview{bus: bus, out: cmd.ErrOrStderr(), told: map[string]bool{}}
	keyboard := cmd.InOrStdin()
	if !isTerminal(keyboard) && isTerminal(i.out) { // the task's text was piped in
		keyboard, _ = os.Open("/dev/tty") // nil if there is none
	}
	if isTerminal(keyboard) && isTerminal(i.out) {
		i.typed = sync.OnceValue(func() <-chan string { return linesOf(keyboard) })
	}
	return i
}

func linesOf(keyboard io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for typed := bufio.NewScanner(keyboard); typed.Scan(); {
			lines <- typed.Text()
		}
	}()
	return lines
}

func (i *interview) takesAnswers() bool { return i != nil && i.typed != nil }

func (i *interview) isAsking() bool { return i != nil && i.asking.Load() }

// put puts each question that is new.
func (i *interview) put(ctx context.Context, status statusLine, ids []string) {
	for _, id := range ids {
		if i == nil || i.told[id] {
			continue
		}
		question, err := i.bus.Fact(ctx, id)
		if i.told[id] = err == nil; err != nil {
			return
		}
		i.asking.Store(true)
		status.clear()
		fmt.Fprintf(i.out, "factbus: question %s: %s\n", id, printable(questionText(question)))
		if !i.takesAnswers() || !i.takeAnswer(ctx, question) {
			fmt.Fprintf(i.out, "factbus: answer it with `factbus answer %s %s`\n", id, oneLine(answerForm(question.Question), 200))
		}
		i.asking.Store(false)
	}
}

// takeAnswer prompts until the question has ended, here or elsewhere. It reports false if it cannot be answered here.
func (i *interview) takeAnswer(ctx context.Context, question *protocol.Fact) bool {
	open, ended := context.WithCancel(ctx)
	defer ended()
	go func() {
		defer ended()
		_, _ = i.bus.Ended(open, question.ID) // after an error too, the prompt goes
	}()
	for {
		fmt.Fprintf(i.out, "%s> ", oneLine(answerForm(question.Question), 200))
		select {
		case <-open.Done():
			fmt.Fprintln(i.out)
			return true
		case line, typed := <-i.typed():
			if !typed {
				return false
			}
			_, err := i.bus.Answer(ctx, question.ID, protocol.AnswerRequest{Answer: line, By: userName()})
			if err == nil {
				return true
			}
			if fmt.Fprintln(i.out, "factbus:", oneLine(err.Error(), 400)); refusal.CodeOf(err) != refusal.Invalid {
				return refusal.CodeOf(err) == refusal.WrongState
			}
		}
	}
}
