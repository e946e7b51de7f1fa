package main

import (
	"cmp"
	"os/user"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

func questionCommand() *cobra.Command {
	var asked protocol.Question
	q := request{draft: protocol.Draft{Question: &asked}}
	cmd := &cobra.Command{
		Use:   "question TEXT",
		Short: "Ask a person, and print the answer",
		Long: `Put a question in the inbox, wait for the answer, and print it. With "-" for TEXT it reads standard input.
In a worker's command the wait is free, and a task that runs again gets the answer that was given.
Exit codes: 0 answered or approved, 2 a no or no answer by the deadline, 130 interrupted, 1 any other error.`,
		Example: `  seat=$(factbus question "Which seat?" --choice window --choice aisle --deadline 1h --default aisle)
  factbus question --approve "Merge the branch?" && git merge feature`,
		Args: takes(1, -1),
	}
	flags := cmd.Flags()
	flags.BoolVar(&asked.Approval, "approve", false, "ask for a yes or a no, and exit 0 only on a yes")
	flags.StringArrayVar(&asked.Choices, "choice", nil, "an `answer` that may be given; repeat it for each")
	optional(flags, &asked.DeadlineSeconds, "deadline", "the `duration` for which it stays open (default 30d)", parseSeconds)
	optional(flags, &asked.Default, "default", "the `answer` if none has come by the deadline", func(text string) (string, error) { return text, nil })
	flags.StringVar(&q.draft.IdempotencyKey, "idempotency-key", "", "a `key` with which asking again makes no second question")
	flags.BoolVarP(&q.detach, "detach", "d", false, "print the question's id, for `--after` or `get --wait`, and leave it open")
	addFileFlag(cmd, "file", &q.files)
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, words []string, bus *client.Client) (err error) {
		q.draft.ParentID = enclosingTask(bus)
		if q.draft.Files, err = uploadPaths(cmd.Context(), bus, q.files); err != nil {
			return err
		}
		if err := q.setBody(cmd, bus, words); err != nil {
			return err
		}
		return publishing(cmd.Context(), bus, &q.draft, func(claw *client.Claw) error { return q.put(cmd, bus, claw) })
	})
}

func inboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inbox",
		Short:   "List the questions that wait for a person, oldest first",
		Example: "  factbus inbox\n  factbus get ID    # shows a long question whole",
		Args:    takes(0, 0),
	}
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, _ []string, bus *client.Client) error {
		open, err := client.Collect(bus.Inbox(cmd.Context()), -1)
		if err != nil {
			return err
		}
		slices.Reverse(open)
		return printList(cmd, open, "No question is open.", "ID AGE TASK ANSWER QUESTION", func(f *protocol.Fact) []string {
			return []string{f.ID, age(f.StateSince), f.ParentID, answerForm(f.Question), questionText(f)}
		})
	})
}

func answerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "answer ID TEXT",
		Short:   "Answer a question",
		Example: "  factbus answer 7h3kq0c9m2xw4vbn8d1e window\n  factbus answer 7h3kq0c9m2xw4vbn8d1e \"no: the tests fail\"",
		Args:    takes(2, -1),
	}
	addJSONFlag(cmd)
	by := cmd.Flags().String("as", "", "your `name`, which the answer keeps beside your key's (default: your user's)")
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		return orderEach(cmd, args[:1], func(id string) (protocol.Receipt, error) {
			return bus.Answer(cmd.Context(), id, protocol.AnswerRequest{Answer: strings.Join(args[1:], " "), By: cmp.Or(*by, userName())})
		})
	})
}

func userName() string {
	if me, err := user.Current(); err == nil {
		return me.Username
	}
	return ""
}

func questionText(f *protocol.Fact) string {
	return payload.Text(payload.Without(f.Payload, protocol.InputsField))
}

// answerForm says what an answer may be.
func answerForm(q *protocol.Question) string {
	switch {
	case q.Approval:
		return "yes|no"
	case len(q.Choices) > 0:
		return strings.Join(q.Choices, "|")
	}
	return "TEXT"
}
