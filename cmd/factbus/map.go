package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/agents/batch"
	"factbus/shared/client"
	"factbus/shared/protocol"
)

// mapOptions is what the flags of `factbus map` say.
type mapOptions struct {
	batch.Config
	mapInput
	then, thenPrompt    string
	allowFailures, wait bool
}

func mapCommand() *cobra.Command {
	o := mapOptions{Config: batch.Config{Task: protocol.Draft{Kind: protocol.Request}}}
	cmd := &cobra.Command{
		Use:   "map CAPABILITY [FILE…]",
		Short: "Make a task of each line, row or file, and print the results in order",
		Long: `Make a task of each line of standard input, each row of --csv or --jsonl, or each file named, and print one line of JSON for each, in order.
After Ctrl-C or a crash, give the same command --resume: it prints every line again, and repeats no task.
Exit codes: 0 all are done, 2 some failed, 3 nobody offers the capability, 130 interrupted, 1 any other error.`,
		Example: `  factbus map shout < words.txt
  factbus map classify --csv tickets.csv --prompt "Is this a bug or a wish?" --budget 2M > out.jsonl
  factbus map classify --csv tickets.csv --prompt "Is this a bug or a wish?" --resume 7hq2k9x0c7m2 --retry-failed > out.jsonl
  factbus map summarize reports/ --then write --then-prompt "Make one page of these" | tail -1 | jq -r .result`,
		Args: takes(1, -1),
	}
	flags := cmd.Flags()
	o.addFlags(cmd)
	flags.StringVar(&o.Prompt, "prompt", "", "put this `text` before each item; a file is then attached to it")
	flags.StringVarP(&o.Task.Type, "type", "t", "", "the tasks' `type` (default CAPABILITY.request)")
	addTaskFlags(flags, &o.Task)
	flags.Lookup("budget").Usage = "start nothing more once the whole batch has used so many `tokens`, such as 2M"
	flags.StringVar(&o.Name, "resume", "", "go on with the batch that has this `name`, or begin one with it")
	flags.BoolVar(&o.RetryFailed, "retry-failed", false, "with --resume, try again the items that failed")
	flags.StringVar(&o.then, "then", "", "at the end, give all the lines to this `capability`, and print its result as one more")
	flags.StringVar(&o.thenPrompt, "then-prompt", "", "put this `text` before those lines")
	flags.BoolVar(&o.allowFailures, "allow-failures", false, "go on to --then, and exit 0, even if some items failed")
	flags.BoolVar(&o.wait, "wait", false, "start even if nobody offers a capability yet")
	addOutputFlag(cmd, "each result's")
	return onBus(cmd, o.carryOut)
}

func (o *mapOptions) carryOut(cmd *cobra.Command, args []string, bus *client.Client) error {
	switch {
	case o.RetryFailed && o.Name == "":
		return errors.New("--retry-failed needs --resume, with the name that the batch printed")
	case o.thenPrompt != "" && o.then == "":
		return errors.New("--then-prompt needs --then")
	}
	items, err := o.load(cmd, args[1:])
	if err != nil {
		return err
	}
	defer items.Close()
	if err := makeOutput(cmd); err != nil {
		return err
	}
	o.Task.Type, o.Task.NeedCapabilities, o.Task.ParentID = cmp.Or(o.Task.Type, protocol.RequestType(args[0])), args[:1], enclosingTask(bus)
	o.SaveTo = cmd.Flag("output").Value.String()
	o.name(items)
	for _, capability := range []string{args[0], o.then} {
		if capability != "" {
			// A batch that is resumed may need no more than to be printed.
			if err := (&request{wait: o.wait || o.Resumed}).checkOffered(cmd, bus, capability); err != nil {
				return err
			}
		}
	}
	bus.Patience = 10 * time.Minute // a batch is long, and should outlast a restart of the bus
	b, err := batch.Open(cmd.Context(), bus, o.Config)
	if err != nil {
		return err
	}
	defer b.Close(cmd.Context())
	statusLine{cmd.ErrOrStderr()}.note(fmt.Sprintf("factbus: batch %s, of %d items", o.Name, items.Count))
	if err = o.run(cmd, b, items); err == nil || exitCode(err) == exitDead {
		return err
	}
	if cmd.Context().Err() != nil {
		err = errInterrupted
	}
	return fmt.Errorf("%w\nThe tasks that are under way go on. For the rest, add --resume %s", err, o.Name)
}

// name gives a batch in a worker's command the same name in each attempt of that worker's task.
func (o *mapOptions) name(items *batch.Items) {
	switch o.Resumed = o.Name != ""; {
	case o.Resumed:
	case o.Task.ParentID != "":
		o.Name = protocol.DeriveID("map", o.Task.ParentID, o.Task.Type, o.Prompt, items.Digest())
		o.Resumed, o.RetryFailed = true, os.Getenv("FACTBUS_ATTEMPT") != "1"
	default:
		o.Name = strings.ToLower(rand.Text()[:12])
	}
}

func (o *mapOptions) run(cmd *cobra.Command, b *batch.Batch, items *batch.Items) error {
	bar := showBar(cmd, &b.Progress, items.Count)
	defer bar.finish()
	var join *batch.Join
	var lines io.Writer = bar
	if o.then != "" {
		var err error
		if join, err = batch.NewJoin(o.then, o.thenPrompt); err != nil {
			return err
		}
		defer join.Close()
		lines = io.MultiWriter(bar, join)
	}
	if err := b.Map(cmd.Context(), items, lines); err != nil {
		return err
	}
	switch failed, overBudget := b.Failed.Load(), b.OverBudget.Load(); {
	case overBudget > 0:
		return exitError{exitDead, fmt.Errorf("the budget is spent, and %d of %d items are not done. To go on, add --resume %s and give another --budget", overBudget, items.Count, o.Name)}
	case failed > 0 && !o.allowFailures:
		return exitError{exitDead, fmt.Errorf("%d of %d items failed. To try those again, add --resume %s --retry-failed", failed, items.Count, o.Name)}
	case join == nil:
		return nil
	}
	last, err := b.Then(cmd.Context(), join, bar)
	if err == nil && last.Error != "" {
		return exitError{exitDead, fmt.Errorf("the step %s failed: %s\nTo try it again, add --resume %s --retry-failed", o.then, oneLine(last.Error, 400), o.Name)}
	}
	return err
}
