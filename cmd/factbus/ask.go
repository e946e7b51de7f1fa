package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/worker"
)

// request is what the flags and arguments of `factbus ask` say.
type request struct {
	draft           protocol.Draft
	payload, thread string
	inputs, files   []string
	turns           int
	timeout         time.Duration
	wait, detach    bool
	answer          streamedAnswer
}

func askCommand() *cobra.Command {
	q := request{draft: protocol.Draft{Kind: protocol.Request}}
	cmd := &cobra.Command{
		Use:   "ask CAPABILITY [TEXT]",
		Short: "Give a task to whoever has a capability, and print the result",
		Long: `Publish a request, wait for it, and print the result. Without TEXT it reads standard input, text or binary, up to 2 GiB. Ctrl-C cancels the task.

Exit codes: 0 resolved, 2 the task died, 3 nobody offers the capability, 4 the thread is full,
124 timed out, 130 interrupted, 1 any other error.`,
		Example: `  factbus ask shout hello
  git diff | factbus ask review
  factbus ask --file talk.mp4 --output subtitles transcribe "In English"
  factbus ask --thread launch write "Draft the announcement"
  factbus ask --thread launch write "Make it shorter"
  id=$(factbus ask --detach research "Compare three queues"); factbus ask --after $id write "Sum this up"`,
		Args:              takes(1, -1),
		ValidArgsFunction: completeCapability,
	}
	flags := cmd.Flags()
	addDraftFlags(flags, &q.draft)
	flags.StringVarP(&q.draft.Type, "type", "t", "", "the fact's `type` (default CAPABILITY.request)")
	flags.StringVar(&q.payload, "payload", "", "in place of TEXT, a `JSON` object, @FILE, or - for standard input")
	flags.StringSliceVar(&q.inputs, "input", nil, "hand the worker the facts with these `ids`, or their results; --after does so too")
	addFileFlag(cmd, "file", &q.files)
	addOutputFlag(cmd, "the result's")
	flags.StringVar(&q.thread, "thread", "", "make it the next turn of the conversation with this `name`")
	flags.IntVar(&q.turns, "turns", 5, "the `number` of turns after which the thread is full")
	addTimeFlag(flags, &q.timeout, "timeout", 0, "cancel the task if it takes longer than this `duration`")
	flags.BoolVar(&q.draft.Stream, "stream", false, "print the answer as it is made, and its progress on standard error")
	flags.StringVar(&q.draft.IdempotencyKey, "idempotency-key", "", "a `key` with which asking again makes no second task, and gets the first one's result")
	flags.BoolVar(&q.wait, "wait", false, "ask even if nobody offers the capability yet")
	flags.BoolVarP(&q.detach, "detach", "d", false, "print the task's id and leave it running")
	addJSONFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("type", "thread")
	cmd.MarkFlagsMutuallyExclusive("detach", "timeout")
	cmd.MarkFlagsMutuallyExclusive("detach", "output")
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		// A task that was asked before needs no worker now.
		nobody := q.checkOffered(cmd, bus, args[0])
		q.draft.OnlyRepeat = exitCode(nobody) == exitNobody && (q.draft.IdempotencyKey != "" || enclosingAttempt(bus) > 1)
		if nobody != nil && !q.draft.OnlyRepeat {
			return nobody
		}
		if err := q.compose(cmd, bus, args[0], args[1:]); err != nil {
			return err
		}
		err := publishing(cmd.Context(), bus, &q.draft, func(claw *client.Claw) error { return q.put(cmd, bus, claw) })
		if q.draft.OnlyRepeat && refusal.CodeOf(err) == refusal.NotFound {
			return nobody
		}
		return err
	})
}

func (q *request) checkOffered(cmd *cobra.Command, bus *client.Client, capability string) error {
	err := allowingForAStart(cmd.Context(), q.wait, func() error { return findWorker(cmd.Context(), bus, capability) })
	switch {
	case exitCode(err) != exitNobody:
		return err
	case q.wait:
		fmt.Fprintf(cmd.ErrOrStderr(), "factbus: %v; the task will wait for one\n", err)
		return nil
	}
	return fmt.Errorf("%w\nStart one with `factbus work --capability %s …`, or queue the task with --wait", err, capability)
}

func findWorker(ctx context.Context, bus *client.Client, capability string) error {
	_, err := bus.Offering(ctx, capability)
	if refusal.CodeOf(err) == refusal.NotFound {
		return exitError{exitNobody, errors.New(oneLine(err.Error(), 400))}
	}
	return err
}

func (q *request) compose(cmd *cobra.Command, bus *client.Client, capability string, words []string) (err error) {
	d := &q.draft
	d.ParentID = cmp.Or(d.ParentID, enclosingTask(bus))
	if err := makeOutput(cmd); err != nil {
		return err
	}
	if d.Files, err = uploadPaths(cmd.Context(), bus.For(d.ParentID), q.files); err != nil {
		return err
	}
	if err := q.setBody(cmd, bus.For(d.ParentID), words); err != nil {
		return err
	}
	if inputs := slices.Concat(d.After, q.inputs); len(inputs) > 0 {
		d.Payload = payload.With(d.Payload, worker.InputsField, inputs)
	}
	d.NeedCapabilities = []string{capability}
	d.Type = cmp.Or(d.Type, protocol.RequestType(capability))
	switch {
	case q.thread == "" && cmd.Flags().Changed("turns"):
		return errors.New("--turns bounds a thread; name one with --thread")
	case q.thread == "":
		return nil
	case q.turns < 1 || q.turns > client.MaxTurns:
		return fmt.Errorf("--turns must be from 1 to %d", client.MaxTurns)
	}
	err = bus.NextTurn(cmd.Context(), d, q.thread, q.turns)
	if _, full := errors.AsType[*client.ThreadFullError](err); full {
		return exitError{exitThreadFull, fmt.Errorf("%w; allow more with --turns, or start a thread of another name", err)}
	}
	return err
}

func (q *request) setBody(cmd *cobra.Command, bus *client.Client, words []string) (err error) {
	switch text := strings.Join(words, " "); {
	case q.payload != "" && len(words) > 0:
		return errors.New("give TEXT or --payload, not both")
	case q.payload != "":
		q.draft.Payload, err = readObject(cmd, "--payload", q.payload)
	case text == "-" || len(words) == 0 && !isTerminal(cmd.InOrStdin()):
		return setInput(cmd, bus, &q.draft)
	case len(words) == 0 && len(q.files) == 0:
		return errors.New("say what to do: give TEXT, pipe it in, or use --payload")
	default:
		q.draft.Payload = payload.OfText(text)
	}
	return err
}

func completeCapability(cmd *cobra.Command, args []string, _ string) (offered []string, _ cobra.ShellCompDirective) {
	r := remote{url: cmd.Flag("url").Value.String(), key: cmd.Flag("key").Value.String()}
	if bus, err := r.client(); err == nil && len(args) == 0 {
		offered, _ = bus.Capabilities(cmd.Context()) // a shell has nowhere to show an error
	}
	return offered, cobra.ShellCompDirectiveNoFileComp
}
